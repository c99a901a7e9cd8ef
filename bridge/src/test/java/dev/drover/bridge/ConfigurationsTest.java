package dev.drover.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.bridge.configuration.Configurations;
import dev.drover.bridge.configuration.DroverDefaults;
import java.io.ByteArrayInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationsTest {
  private static final String SORT_MB = "mapreduce.task.io.sort.mb";
  private static final String ALGORITHM = "mapreduce.fileoutputcommitter.algorithm.version";
  private static final JobConf DEFAULTS = new JobConf();

  private final JobConf client = new JobConf(DEFAULTS);

  @ParameterizedTest
  @ValueSource(strings = {"\u0001", "a\r\nb", "\t", " <&>]]> ", "${user.name}", "é😀"})
  void valuesArriveUnchanged(String value) {
    client.set("key", value);
    assertThat(inTask().getRaw("key")).isEqualTo(value);
  }

  @Test
  void anEmptyValueIsNoValueAsInHadoop() {
    client.set("key", "");
    assertThat(inTask().get("key")).isNull();
  }

  @Test
  void aChoiceIsToldFromADefaultEvenWhenEqualAndAfterAReload() {
    assertThat(Configurations.isDefault(inTask(), SORT_MB)).isTrue();
    client.set("io.sort.mb", client.get(SORT_MB));
    JobConf task = inTask();
    task.reloadConfiguration();
    assertThat(Configurations.isDefault(task, SORT_MB)).isFalse();
  }

  @Test
  void droversDefaultsYieldToTheJob() {
    DroverDefaults.apply(client);
    assertThat(inTask().get(ALGORITHM)).isEqualTo("1");
    assertThat(Configurations.isDefault(inTask(), ALGORITHM)).isTrue();
    client.set(ALGORITHM, "2");
    DroverDefaults.apply(client);
    assertThat(inTask().get(ALGORITHM)).isEqualTo("2");
  }

  @Test
  void aResourceAddedInTheTaskOverridesAllButFinalValues() {
    add(
        client,
        "site",
        "<property name='open' value='1'/><property name='shut' value='1' final='true'/>");
    JobConf task = inTask();
    add(task, "own", "<property name='open' value='2'/><property name='shut' value='2'/>");
    assertThat(task.get("open")).isEqualTo("2");
    assertThat(task.get("shut")).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"core-site.xml", "drover-site.xml"})
  void siteFilesAreRebuiltWithoutTheJobsOwnValues(String siteFile) {
    add(client, siteFile, "<property name='fs.defaultFS' value='hdfs://site'/>");
    client.set("own", "1");
    Configuration rebuilt = new Configuration(false);
    rebuilt.addResource(
        Configurations.siteFiles(Configurations.toMessage(client)).get("core-site.xml"));
    assertThat(rebuilt.get("fs.defaultFS")).isEqualTo("hdfs://site");
    assertThat(rebuilt.size()).isOne();
  }

  private JobConf inTask() {
    return Configurations.toJobConf(Configurations.toMessage(client), DEFAULTS);
  }

  private static void add(Configuration conf, String name, String properties) {
    String xml = "<configuration>" + properties + "</configuration>";
    conf.addResource(new ByteArrayInputStream(xml.getBytes(UTF_8)), name);
  }
}
