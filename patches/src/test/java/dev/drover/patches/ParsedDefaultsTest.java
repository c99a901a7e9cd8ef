package dev.drover.patches;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.patches.support.ParsedDefaults;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParsedDefaultsTest {
  /** A resource given by URL still goes through Hadoop's parser. */
  @ParameterizedTest
  @ValueSource(strings = {"core-default.xml", "mapred-default.xml", "yarn-default.xml"})
  void giveWhatHadoopsParserGives(String name) {
    HdfsConfiguration.init();
    Configuration stored = new JobConf(false);
    URL url = stored.getResource(name);
    stored.addResource(name);
    Configuration parsed = new JobConf(false);
    parsed.addResource(url);

    String[] fields = ParsedDefaults.find(url);
    assertThat(fields).isNotEmpty();
    for (int i = 0; i < fields.length; i += ParsedDefaults.FIELDS) {
      assertThat(Configuration.isDeprecated(fields[i])).as(fields[i]).isFalse();
    }
    assertThat(values(stored)).hasSizeGreaterThan(100).isEqualTo(values(parsed));
    assertThat(stored.getFinalParameters()).isEqualTo(parsed.getFinalParameters());
    assertThat(stored.getAllPropertiesByTag("SECURITY"))
        .isEqualTo(parsed.getAllPropertiesByTag("SECURITY"));
    assertThat(stored.getPropertySources(stored.iterator().next().getKey())).containsExactly(name);
  }

  @Test
  void anotherFileOfTheSameNameIsParsed(@TempDir Path folder) throws IOException {
    Path jar = folder.resolve("other.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("core-default.xml"));
      out.write("<configuration><property name='a' value='b'/></configuration>".getBytes(UTF_8));
    }
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
      Configuration conf = new Configuration(false);
      conf.setClassLoader(loader);
      conf.addResource("core-default.xml");
      assertThat(values(conf)).isEqualTo(Map.of("a", "b"));
    }
  }

  @Test
  void propertiesWithAPrefixLoseItAndAreExpanded() {
    Configuration conf = new Configuration(false);
    conf.set("a.b", "${c}");
    conf.set("c", "d");
    assertThat(conf.getPropsWithPrefix("a.")).isEqualTo(Map.of("b", "d"));
  }

  private static Map<String, String> values(Configuration conf) {
    Map<String, String> values = new TreeMap<>();
    conf.forEach(entry -> values.put(entry.getKey(), entry.getValue()));
    return values;
  }
}
