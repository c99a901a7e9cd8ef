package dev.drover.client.submission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.tuple;

import dev.drover.protocol.message.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResourcesTest {
  private final JobConf conf = new JobConf();
  @TempDir Path folder;
  @TempDir Path staging;

  @Test
  void listsTheJarThenFilesThenArchives() throws IOException {
    conf.setJar(write("my job.jar").toString());
    write("lib/b.jar");
    write("lib/a.txt");
    conf.set("mapreduce.job.cache.files", folder.toUri() + "lib/*");
    conf.set("tmpfiles", write("two words").toUri() + "#link," + write("other/a.txt").toUri());
    conf.set("tmpjars", write("classes/A.class").getParent().toUri() + "#code");
    conf.set("tmparchives", write("data.tgz").toUri().toString());

    assertThat(resources())
        .extracting(Resource::getLinkName, Resource::getKind, Resource::getOnClasspath)
        .containsExactly(
            tuple("job.jar", Resource.Kind.JOB_JAR, true),
            tuple("a.txt", Resource.Kind.FILE, false),
            tuple("b.jar", Resource.Kind.FILE, true),
            tuple("link", Resource.Kind.FILE, false),
            tuple("code", Resource.Kind.ARCHIVE, true),
            tuple("data.tgz", Resource.Kind.ARCHIVE, false));
  }

  @Test
  void aFolderIsAddressedByItsContent() throws IOException {
    Path file = write("tree/leaf");
    conf.set("tmpfiles", file.getParent().toUri().toString());
    List<Resource> first = resources();
    assertThat(resources()).isEqualTo(first);
    Files.writeString(file, "changed");
    assertThat(resources()).isNotEqualTo(first);
  }

  @ParameterizedTest
  @ValueSource(strings = {"file#../up", "file#/top", "*#link", "absent"})
  void refusesABadEntry(String entry) throws IOException {
    write("file");
    conf.set("tmpfiles", folder.toUri() + entry);
    assertThatIOException().isThrownBy(this::resources).withMessageContaining(entry);
  }

  @Test
  void onlyANewJobTrackerIsSentFilesUnaskedAndOnlyAMegabyte() throws IOException {
    Path file = Files.write(folder.resolve("file"), new byte[400_000]);
    Blobs forNew = new Blobs(true);
    Blobs forOld = new Blobs(false);
    for (int i = 0; i < 3; i++) {
      forNew.add(file);
      forOld.add(file);
    }
    assertThat(forNew.inline()).hasSize(2);
    assertThat(forOld.inline()).isEmpty();
  }

  private List<Resource> resources() throws IOException {
    new CommandLineFiles(conf).moveToCache();
    return Resources.of(conf, new Blobs(false), staging);
  }

  private Path write(String name) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, name);
  }
}
