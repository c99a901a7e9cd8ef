package dev.drover.admin.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.settings.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MisspellingsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"drover.tasktraker.cores", "Drover.TaskTracker.Cores", "drvoer.tasktracker.core"})
  void suggestsTheNearestKey(String key) {
    assertThat(check(key))
        .singleElement()
        .asString()
        .startsWith(key)
        .endsWith("Did you mean drover.tasktracker.cores?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"drover.something.else.entirely", "drover"})
  void suggestsNothingFarFetched(String key) {
    assertThat(check(key)).singleElement().asString().endsWith("See docs/settings.md.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "drover.tasktracker.cores",
        "fs.defaultFS",
        "dfs.replication",
        "broker.list",
        "driver.class"
      })
  void passesKnownKeysAndThoseOfHadoopAndOfJobs(String key) {
    assertThat(check(key)).isEmpty();
  }

  private static List<String> check(String key) {
    return Misspellings.in(new Settings(Map.of(key, "1")));
  }
}
