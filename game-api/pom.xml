<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plesio</groupId>
    <artifactId>plesio</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>plesio-game-api</artifactId>
  <description>The API for writing a game.</description>

  <dependencies>
    <dependency>
      <groupId>dev.plesio</groupId>
      <artifactId>plesio-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-analysis</artifactId>
    </dependency>
  </dependencies>
</project>
