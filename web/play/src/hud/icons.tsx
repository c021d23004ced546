/** Strokes on a grid of 24. */
const ICONS = {
  sword: "M20 4v3.5L10.5 17 7 13.5 16.5 4zM5 12l7 7M8.5 15.5 4 20",
  frost:
    "M12 3v18M4.2 7.5l15.6 9M4.2 16.5l15.6-9M9.5 4.5 12 7l2.5-2.5M9.5 19.5 12 17l2.5 2.5M4.3 10.4l3.4-.9-.9-3.4M19.7 13.6l-3.4.9.9 3.4M4.3 13.6l3.4.9-.9 3.4M19.7 10.4l-3.4-.9.9-3.4",
  potion: "M9 3h6M10 3v5.3a6.5 6.5 0 1 0 4 0V3M6 14c4-2 8 2 12 0",
  lever: "M4 20h16M7 20a5 5 0 0 1 10 0M13 15l3.5-8M17.3 3a2 2 0 1 0 .01 0",
  smile: "M12 3a9 9 0 1 0 .01 0M8.5 14c1.5 2.7 5.5 2.7 7 0M9 9.5v.5M15 9.5v.5",
  pulse: "M3 12h4l3-7 4 14 3-7h4",
  bag: "M9 7 7.5 3.5h9L15 7M9 7h6c3 2.5 5 6 5 9 0 3.5-3 4.5-8 4.5S4 19.5 4 16c0-3 2-6.5 5-9",
  people: "M9 4.5a3.3 3.3 0 1 0 .01 0M3 20c0-7 12-7 12 0M16 5c3 .7 3 5.3 0 6M18 14.8c2 .8 3 2.5 3 5.2",
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3",
  coin: "M12 3.5a8.5 8.5 0 1 0 .01 0M12 8l3 4-3 4-3-4z",
  flag: "M6 21V4h13l-3 4.5 3 4.5H6",
  send: "M4 12h15M13 6l6 6-6 6",
};

export type IconName = keyof typeof ICONS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
    <path d={ICONS[name]} />
  </svg>
);
