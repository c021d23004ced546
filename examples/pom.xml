<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plesio</groupId>
    <artifactId>plesio</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>plesio-example-checks</artifactId>
  <description>Lints and tests the tutorial and the starter, whose own poms are a user's and know nothing of this build.</description>

  <properties>
    <nullaway.packages>meadow,starter</nullaway.packages>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.plesio</groupId>
      <artifactId>plesio-testkit</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.github.ascopes</groupId>
        <artifactId>protobuf-maven-plugin</artifactId>
        <configuration>
          <sourceDirectories>
            <sourceDirectory>${project.basedir}/tutorial/src/main/protobuf</sourceDirectory>
            <sourceDirectory>${project.basedir}/starter/src/main/protobuf</sourceDirectory>
          </sourceDirectories>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/tutorial/src/main/java</root>
                <root>${project.basedir}/starter/src/main/java</root>
                <root>${project.build.directory}/generated-sources/protobuf</root>
              </compileSourceRoots>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/tutorial/src/test/java</root>
                <root>${project.basedir}/starter/src/test/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- They run in the reader's build, which TutorialTest starts. -->
          <excludes>
            <exclude>meadow/**</exclude>
          </excludes>
          <systemPropertyVariables>
            <plesio.version>${project.version}</plesio.version>
            <plesio.maven>${maven.home}</plesio.maven>
            <plesio.repository>${settings.localRepository}</plesio.repository>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
              <include>tutorial/src/**/*.java</include>
              <include>starter/src/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
