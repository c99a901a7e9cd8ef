package dev.drover.compatibility.features;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.Command;
import dev.drover.harness.JobJar;
import dev.drover.harness.TestHdfs;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.filecache.DistributedCache;
import org.junit.jupiter.api.Test;

/** Cache files and archives appear in the task's working folder. */
class DistributedCacheIT extends ProbeFixture {
  @Test
  void linksFilesByNameOrFragment() throws Exception {
    Path plain = Files.writeString(folder.resolve("plain.txt"), "one");
    Path renamed = Files.writeString(folder.resolve("long-name.txt"), "two");

    assertThat(
            findings(
                Reader.class,
                options("-files", plain + "," + renamed + "#short", "-Dread=plain.txt,short")))
        .containsExactly("one", "two");
  }

  @Test
  void shipsAFolderAsACacheFile() throws Exception {
    Path tree = Files.createDirectories(folder.resolve("tree/branch"));
    Files.writeString(tree.resolve("leaf"), "green");

    assertThat(
            findings(
                Reader.class,
                options("-files", tree.getParent().toString(), "-Dread=tree/branch/leaf")))
        .containsExactly("green");
  }

  @Test
  void unpacksEveryKindOfArchive() throws Exception {
    Files.writeString(folder.resolve("inside"), "tar");
    Command.of("tar", "-cf", "a.tar", "inside").in(folder).run().requireSuccess();
    Command.of("tar", "-czf", "a.tar.gz", "inside").in(folder).run().requireSuccess();
    Files.copy(folder.resolve("a.tar.gz"), folder.resolve("a.tgz"));
    new JobJar().file("deep/inside", "zip").write(folder.resolve("a.zip"));
    new JobJar().file("inside", "jar").write(folder.resolve("a.jar"));
    String archives =
        Stream.of("a.tar", "a.tar.gz#packed", "a.tgz", "a.zip#zipped", "a.jar")
            .map(name -> folder + "/" + name)
            .collect(Collectors.joining(","));

    assertThat(
            findings(
                Reader.class,
                options(
                    "-archives",
                    archives,
                    "-Dread=a.tar/inside,packed/inside,a.tgz/inside,zipped/deep/inside,a.jar/inside")))
        .containsExactly("tar", "tar", "tar", "zip", "jar");
  }

  @Test
  void fetchesFilesAndArchivesFromHdfs() throws Exception {
    TestHdfs hdfs = TestHdfs.shared();
    Object file = hdfs.upload(Files.writeString(folder.resolve("remote.txt"), "far"));
    Object archive =
        hdfs.upload(new JobJar().file("inside", "away").write(folder.resolve("a.zip")));

    assertThat(
            findings(
                Reader.class,
                job -> {
                  job.addCacheFile(URI.create(file + "#near"));
                  job.addCacheArchive(URI.create(archive.toString()));
                  jobConf(job).set("read", "near,a.zip/inside");
                }))
        .containsExactly("far", "away");
  }

  @Test
  void seesAFileChangedWithoutANewSizeOrTime() throws Exception {
    Path file = Files.writeString(folder.resolve("table"), "old");
    JobSetup setup = options("-files", file.toString(), "-Dread=table");
    assertThat(findings(Reader.class, setup)).containsExactly("old");

    var modified = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.writeString(file, "new"), modified);

    assertThat(findings(Reader.class, setup)).containsExactly("new");
  }

  @Test
  void listsLocalCopiesAndOpensLinksThroughHadoopsFileSystem() throws Exception {
    Path file = Files.writeString(folder.resolve("table"), "rows");
    Path archive = new JobJar().file("inside", "packed").write(folder.resolve("a.zip"));

    assertThat(
            findings(
                CacheApi.class, options("-files", file + "#link", "-archives", archive.toString())))
        .containsExactly("link", "rows", "packed", "rows");
  }

  static final class Reader extends Probe {
    @Override
    List<?> look(Context context) throws IOException {
      List<String> contents = new ArrayList<>();
      for (String name : context.getConfiguration().getStrings("read")) {
        contents.add(Files.readString(Path.of(name)));
      }
      return contents;
    }
  }

  static final class CacheApi extends Probe {
    @Override
    @SuppressWarnings("deprecation") // Old jobs have no other way to find their files.
    List<?> look(Context context) throws IOException {
      Configuration configuration = context.getConfiguration();
      try (InputStream link =
          FileSystem.getLocal(configuration).open(new org.apache.hadoop.fs.Path("link"))) {
        return List.of(
            context.getCacheFiles()[0].getFragment(),
            Files.readString(
                Path.of(DistributedCache.getLocalCacheFiles(configuration)[0].toString())),
            Files.readString(
                Path.of(
                    DistributedCache.getLocalCacheArchives(configuration)[0].toString(), "inside")),
            new String(link.readAllBytes(), UTF_8));
      }
    }
  }
}
