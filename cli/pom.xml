<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.soundcheck</groupId>
    <artifactId>soundcheck</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>soundcheck-cli</artifactId>
  <description>The command line.</description>

  <properties>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <distribution.name>soundcheck-${project.version}</distribution.name>
    <distribution.formats>tar.gz,zip</distribution.formats>
    <!-- Where each module leaves its Javadoc and sources jars. -->
    <distribution.target>target</distribution.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.soundcheck</groupId>
      <artifactId>soundcheck-suites</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.soundcheck</groupId>
      <artifactId>soundcheck-server</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>tools.aqua</groupId>
      <artifactId>z3-turnkey</artifactId>
      <!-- This module has a loader of its own, which keeps the natives between runs. -->
      <exclusions>
        <exclusion>
          <groupId>tools.aqua</groupId>
          <artifactId>turnkey-support</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.soundcheck.cli.Main</mainClass>
              <addClasspath>true</addClasspath>
            </manifest>
            <manifestEntries>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <configuration>
          <descriptors>
            <descriptor>src/main/assembly/distribution.xml</descriptor>
          </descriptors>
          <finalName>${distribution.name}</finalName>
          <formats>${distribution.formats}</formats>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
          <recompressZippedFiles>false</recompressZippedFiles>
          <tarLongFileMode>posix</tarLongFileMode>
        </configuration>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The launcher runs the distribution in place, so it needs no archive. -->
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <distribution.name>dist</distribution.name>
        <distribution.formats>dir</distribution.formats>
        <distribution.target>target/quick</distribution.target>
      </properties>
    </profile>
  </profiles>
</project>
