package dev.drover.child.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CappedLogTest {
  @TempDir Path folder;
  private final CappedLog log = new CappedLog();

  @Test
  void aLongLogKeepsItsStartAndEndWithinTheLimit() throws IOException {
    Path file = folder.resolve("attempt/stderr");
    log.start(file, 20_000);
    for (int line = 0; line < 10_000; line++) {
      log.write(("line " + line + "\n").getBytes(UTF_8));
    }
    log.finish();
    assertThat(Files.readString(file))
        .hasSizeBetween(19_000, 20_000)
        .startsWith("line 0\n")
        .containsOnlyOnce("reached its limit")
        .endsWith("line 9998\nline 9999\n");
  }

  @Test
  void eachAttemptHasOnlyItsOwnTextAndNoFileWithoutAny() throws IOException {
    log.start(folder.resolve("first"), 1000);
    log.write("one".getBytes(UTF_8));
    log.finish();
    log.write("between".getBytes(UTF_8));
    log.start(folder.resolve("second"), 1000);
    assertThat(log.tail()).isEmpty();
    log.finish();
    assertThat(folder.resolve("first")).hasContent("one");
    assertThat(folder.resolve("second")).doesNotExist();
  }
}
