package dev.drover.admin.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.admin.site.WorkersFile.Host;
import dev.drover.protocol.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkersFileTest {
  @TempDir Path folder;

  @Test
  void readsTheFileAsPeopleSaveIt() throws IOException {
    assertThat(read("\uFEFFone\r\n\r\n  # two\r\n\tAnn@Three  # why\r\nONE\u00A0\nfd00::4 five"))
        .containsExactly(
            new Host("one", "one"),
            new Host("Ann@Three", "three"),
            new Host("fd00::4", "fd00::4"),
            new Host("five", "five"));
  }

  @Test
  void theShippedFileAndAMissingOneListNoHosts() {
    assertThat(WorkersFile.read(folder.resolve("missing"))).isEmpty();
    Path shipped = Path.of(System.getProperty("drover.test.home"), "conf/workers");
    assertThat(shipped).exists();
    assertThat(WorkersFile.read(shipped)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-v", "ann@-v", "one:2222", "one,two", "..", "a/b", "$HOST", "@one"})
  void namesTheLineOfWhatIsNoHost(String word) {
    assertThatThrownBy(() -> read("good\n" + word))
        .isInstanceOf(UserException.class)
        .hasMessageContainingAll("line 2", word);
  }

  private List<Host> read(String text) throws IOException {
    return WorkersFile.read(Files.writeString(folder.resolve("workers"), text));
  }
}
