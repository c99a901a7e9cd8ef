package dev.drover.admin.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.settings.ClusterSettings;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkTest {
  @ParameterizedTest
  @CsvSource({
    "auto, '', '', false",
    "auto, 127.0.0.1, LocalHost:8021, false",
    "auto, 192.0.2.1, '', true",
    "auto, '', 127.0.1.1:8021, true",
    "tls, '', '', true",
    "loopback, 192.0.2.1, head:8021, false"
  })
  void listensBeyondLoopbackOnlyWhenSomethingElseIsNamed(
      String network, String workers, String address, boolean expected, @TempDir Path conf)
      throws IOException {
    Files.writeString(conf.resolve("workers"), workers);
    Settings settings =
        new Settings(Map.of())
            .with(ClusterSettings.NETWORK, network)
            .with(ClusterSettings.JOBTRACKER_ADDRESS, address);

    assertThat(Network.spansMachines(new Site(new Installation(conf, conf, conf), settings)))
        .isEqualTo(expected);
  }
}
