<?xml version="1.0" encoding="UTF-8"?>
<!-- Writes the folders that build.sh has filled as a container image. It is no module of the main build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.plesio</groupId>
  <artifactId>plesio-image</artifactId>
  <version>1</version>

  <build>
    <directory>${image.work}</directory>
    <plugins>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <from>
            <image>scratch</image>
            <platforms>
              <platform>
                <os>linux</os>
                <architecture>${image.architecture}</architecture>
              </platform>
            </platforms>
          </from>
          <to>
            <image>plesio:${image.version}</image>
          </to>
          <outputPaths>
            <tar>${image.tar}</tar>
          </outputPaths>
          <extraDirectories>
            <!-- One layer each, so that a new release of Plesio shares the first with the last release. -->
            <paths>
              <path>${image.work}/runtime</path>
              <path>${image.work}/plesio</path>
            </paths>
            <permissions>
              <permission>
                <file>{/opt/java/bin/*,/opt/java/lib/jspawnhelper,/**/ld-linux*}</file>
                <mode>755</mode>
              </permission>
              <!-- Jib gives every file to root, and a cluster may choose any user. -->
              <permission>
                <file>{/tmp,/var/lib/plesio}</file>
                <mode>777</mode>
              </permission>
            </permissions>
          </extraDirectories>
          <container>
            <user>10001:10001</user>
            <workingDirectory>/var/lib/plesio</workingDirectory>
            <environment>
              <PATH>/opt/java/bin</PATH>
              <LANG>C.UTF-8</LANG>
            </environment>
            <entrypoint>
              <arg>/opt/java/bin/java</arg>
              <arg>@/opt/plesio/lib/jvm.options</arg>
              <!-- The default is a quarter, which suits a shared host. -->
              <arg>-XX:MaxRAMPercentage=60</arg>
              <!-- A node that restarts may come back under the same name at another address. -->
              <arg>-Dsun.net.inetaddr.ttl=1</arg>
              <arg>-Dsun.net.inetaddr.negative.ttl=0</arg>
              <arg>-jar</arg>
              <arg>/opt/plesio/plesio.jar</arg>
            </entrypoint>
            <args>
              <arg>server</arg>
              <arg>--config</arg>
              <arg>/opt/plesio/config/container.conf</arg>
            </args>
            <ports>
              <port>7777</port>
              <port>7778</port>
              <port>7355</port>
            </ports>
          </container>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
