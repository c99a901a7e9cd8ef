package dev.drover.protocol.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.protocol.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @TempDir Path folder;

  @Test
  void readsWhatHadoopsSiteFilesHold() throws IOException {
    String text =
        """
        \uFEFF<?xml version="1.0"?>
        <?xml-stylesheet type="text/xsl" href="configuration.xsl"?>
        <configuration>
          <!-- A comment. -->
          <property><name> a </name><value>
            1
          </value><final>true</final><description>Why.</description></property>
          <property name="b" value="2"/>
          <property><name>empty</name><value/></property>
        </configuration>
        """;

    assertThat(load(text.replace("\n", "\r\n")).values()).isEqualTo(Map.of("a", "1", "b", "2"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "drover.web.port=1",
        "<configuration><property><name>a</name><value>1</value></configuration>",
        "<configuration><property><name>a</name><valeu>1</valeu></property></configuration>",
        "<configuration/><property><name>a</name><value>1</value></property>"
      })
  void aMalformedFileIsOneLineWithThePlace(String text) {
    assertThatThrownBy(() -> load(text))
        .isInstanceOf(UserException.class)
        .hasMessageContainingAll("site.xml", "[1,")
        .hasMessageNotContaining("\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"head", "head:", ":1", "head:0", "head:65536", "::1:8021", "a b:1", "a/b:1"})
  void aBadAddressIsNamed(String address) {
    Settings settings = new Settings(Map.of()).with(ClusterSettings.JOBTRACKER_ADDRESS, address);

    assertThatThrownBy(() -> settings.get(ClusterSettings.JOBTRACKER_ADDRESS))
        .isInstanceOf(UserException.class)
        .hasMessageContainingAll("drover.jobtracker.address", address, "HOST:PORT");
  }

  private Settings load(String text) throws IOException {
    return Settings.load(Files.writeString(folder.resolve("site.xml"), text));
  }
}
