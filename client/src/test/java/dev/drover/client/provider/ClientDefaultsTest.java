package dev.drover.client.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.bridge.configuration.DroverDefaults;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;

class ClientDefaultsTest {
  @Test
  void aStockClientGetsDroverOnlyByName() {
    JobConf conf = new JobConf();
    conf.set("mapreduce.framework.name", "yarn");
    assertThat(new DroverProvider().create(conf)).isNull();
    assertThat(conf.get("mapreduce.client.completion.pollinterval")).isEqualTo("5000");

    conf.set("mapreduce.framework.name", " Drover ");
    assertThat(new DroverProvider().create(conf)).isNotNull();
    assertThat(conf.get("mapreduce.client.completion.pollinterval")).isEqualTo("1");
  }

  @Test
  void theLaunchersDelaysAreDroversDefaults() {
    Configuration launcher = new Configuration(false);
    launcher.addResource("drover-launcher.xml");
    Map<String, String> delays = launcher.getValByRegex("^dfs\\.");
    assertThat(delays).isNotEmpty();
    assertThat(DroverDefaults.VALUES).containsAllEntriesOf(delays);
  }
}
