/**
 * A 3D level's navigation mesh: built in tiles by Recast, kept on disk, and searched by Detour. Start at
 * {@link dev.plesio.server.maps.navigation.NavigationBuilder}. Both libraries have Y up, and no other package sees them.
 */
@NullMarked
package dev.plesio.server.maps.navigation;

import org.jspecify.annotations.NullMarked;
