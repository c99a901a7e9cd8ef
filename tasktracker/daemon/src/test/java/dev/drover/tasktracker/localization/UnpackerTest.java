package dev.drover.tasktracker.localization;

import static dev.drover.tasktracker.localization.TestArchives.gzip;
import static dev.drover.tasktracker.localization.TestArchives.tar;
import static dev.drover.tasktracker.localization.TestArchives.zip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.tasktracker.storage.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnpackerTest {
  @TempDir Path root;

  @Test
  void unpacksEachFormatByItsEndingInAnyCase() throws IOException {
    String[] names = {"top", "deep/er/file", "/rooted"};
    Map<String, byte[]> archives =
        Map.of(
            "a.zip", zip(names),
            "a.JAR", zip(names),
            "a.tar", tar(names),
            "a.tar.gz", gzip(tar(names)),
            "a.Tgz", gzip(tar(names)));
    for (Map.Entry<String, byte[]> archive : archives.entrySet()) {
      Path folder = unpack(archive.getKey(), archive.getValue(), 1000);
      assertThat(folder.resolve("top")).hasContent("top");
      assertThat(folder.resolve("deep/er/file")).hasContent("deep/er/file");
      assertThat(folder.resolve("rooted")).hasContent("/rooted");
    }
  }

  @Test
  void keepsTheLinksOfATar() throws IOException {
    Path folder =
        unpack("a.tar", tar("bin/python -> python3", "bin/python3", "x => bin/python3"), 99);
    assertThat(folder.resolve("bin/python")).isSymbolicLink().hasContent("bin/python3");
    assertThat(folder.resolve("x")).hasContent("bin/python3");
  }

  @Test
  void writesNothingOutsideItsFolder() throws IOException {
    Path outside = Files.createDirectory(root.resolve("outside"));
    Path kept = Files.writeString(root.resolve("kept"), "kept");
    expectRefusal("a.zip", zip("../outside/x"));
    expectRefusal("a.tar", tar("a/../../outside/x"));
    expectRefusal("a.tar", tar("door -> " + outside, "door/x"));
    expectRefusal("a.tar", tar("door -> " + outside, "door/x -> y"));
    expectRefusal("a.tar", tar("x -> " + kept, "x"));
    expectRefusal("a.tar", tar("x => " + kept, "x"));
    assertThat(outside).isEmptyDirectory();
    assertThat(kept).hasContent("kept");
  }

  @Test
  void stopsAtTheSizeLimitAndNamesTheSetting() {
    assertThatThrownBy(() -> unpack("a.zip", zip("12345", "678901"), 10))
        .hasMessageContaining("drover.tasktracker.cache.mb");
  }

  @Test
  void aDamagedArchiveIsRefusedOrStaysInsideItsFolder() throws IOException {
    Random random = new Random(3);
    int refused = 0;
    for (int round = 0; round < 300; round++) {
      boolean isZip = round % 2 == 0;
      byte[] bytes = isZip ? zip("a/b", "c") : tar("a/b", "c -> a", "d => a/b");
      for (int flips = 0; flips < 4; flips++) {
        bytes[random.nextInt(Math.min(bytes.length, 2048))] = (byte) random.nextInt();
      }
      try {
        unpack(isZip ? "a.zip" : "a.tar", bytes, 1000);
      } catch (IOException | IllegalArgumentException e) {
        refused++;
      }
      assertThat(Folders.list(root)).isSubsetOf(root.resolve("archive"), root.resolve("unpacked"));
    }
    assertThat(refused).isPositive();
  }

  private void expectRefusal(String name, byte[] archive) {
    assertThatThrownBy(() -> unpack(name, archive, 1000)).isInstanceOf(IOException.class);
  }

  private Path unpack(String name, byte[] archive, long maxBytes) throws IOException {
    Path folder = root.resolve("unpacked");
    Folders.delete(folder);
    new Unpacker(folder, maxBytes).unpack(Files.write(root.resolve("archive"), archive), name);
    return folder;
  }
}
