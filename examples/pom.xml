<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.drover</groupId>
    <artifactId>drover</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>drover-examples</artifactId>
  <description>Ordinary Hadoop jobs.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-core</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- One jar for each example, holding its package and the shared driver. -->
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>wordcount</id>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/wordcount.jar</outputFile>
              <filters combine.self="override">
                <filter>
                  <artifact>*:*</artifact>
                  <includes>dev/drover/examples/*.class,dev/drover/examples/wordcount/*</includes>
                </filter>
              </filters>
              <transformers combine.self="override">
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.drover.examples.wordcount.WordCount</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
          <execution>
            <id>maxtemperature</id>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/maxtemperature.jar</outputFile>
              <filters combine.self="override">
                <filter>
                  <artifact>*:*</artifact>
                  <includes>dev/drover/examples/*.class,dev/drover/examples/maxtemperature/*</includes>
                </filter>
              </filters>
              <transformers combine.self="override">
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.drover.examples.maxtemperature.MaxTemperature</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
          <execution>
            <id>namesort</id>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/namesort.jar</outputFile>
              <filters combine.self="override">
                <filter>
                  <artifact>*:*</artifact>
                  <includes>dev/drover/examples/*.class,dev/drover/examples/namesort/*</includes>
                </filter>
              </filters>
              <transformers combine.self="override">
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.drover.examples.namesort.NameSort</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
          <execution>
            <id>logfilter</id>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/logfilter.jar</outputFile>
              <filters combine.self="override">
                <filter>
                  <artifact>*:*</artifact>
                  <includes>dev/drover/examples/*.class,dev/drover/examples/logfilter/*</includes>
                </filter>
              </filters>
              <transformers combine.self="override">
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.drover.examples.logfilter.LogFilter</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
