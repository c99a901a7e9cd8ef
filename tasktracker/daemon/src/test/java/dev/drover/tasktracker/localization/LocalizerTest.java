package dev.drover.tasktracker.localization;

import static dev.drover.tasktracker.localization.TestArchives.gzip;
import static dev.drover.tasktracker.localization.TestArchives.tar;
import static dev.drover.tasktracker.localization.TestArchives.zip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.Property;
import dev.drover.protocol.message.RemoteFile;
import dev.drover.protocol.message.Resource;
import dev.drover.protocol.message.Resource.Kind;
import dev.drover.tasktracker.storage.Folders;
import dev.drover.tasktracker.storage.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalizerTest {
  private static final int MEGABYTE = 1 << 20;

  @TempDir Path root;
  private final Map<String, byte[]> blobs = new HashMap<>();
  private final List<String> fetched = new ArrayList<>();
  private final JobConfiguration.Builder configuration = JobConfiguration.newBuilder();
  private Scratch scratch;
  private ResourceCache cache;
  private Localizer localizer;

  @BeforeEach
  void start() throws IOException {
    Path hadoop = Files.createDirectory(root.resolve("hadoop"));
    Files.write(hadoop.resolve("hadoop-core.jar"), zip("org/apache/hadoop/mapred/JobConf.class"));
    scratch = new Scratch(List.of(root.resolve("scratch")), "run", 0);
    cache = new ResourceCache(scratch, 5 * MEGABYTE / 2);
    localizer =
        new Localizer(
            scratch,
            cache,
            new HadoopPackages(hadoop),
            (blob, destination) -> {
              if (blob.getSha256().isEmpty()) {
                Files.write(destination, configuration.build().toByteArray());
              } else {
                fetched.add(blob.getSha256());
                Files.write(destination, blobs.get(blob.getSha256()));
              }
            },
            download -> {
              fetched.add(download.getJob().getOwner());
              Files.writeString(Path.of(download.getDestination()), "remote");
            });
  }

  @AfterEach
  void stop() {
    scratch.close();
  }

  @Test
  void putsTheClassPathInHadoopsOrder() throws Exception {
    LocalJob job =
        localize(
                blob(Kind.ARCHIVE, "conf.zip", zip("x")).setOnClasspath(true),
                blob(Kind.FILE, "unlisted.jar", zip("x")),
                blob(Kind.FILE, "data.txt", new byte[1]),
                blob(Kind.FILE, "z.jar", zip("x")).setOnClasspath(true),
                blob(Kind.FILE, "y.jar", zip("x")).setOnClasspath(true),
                blob(Kind.JOB_JAR, "my.jar", zip("lib/b.jar", "lib/a.jar", "classes/C", "Main")))
            .job();
    assertThat(job.getClasspathList())
        .map(entry -> Path.of(entry).getFileName().toString())
        .containsExactly(
            "job.jar", "classes", "a.jar", "b.jar", "z.jar", "y.jar", "unlisted.jar", "conf.zip");
    assertThat(Folders.list(path(job, 5)))
        .map(entry -> entry.getFileName().toString())
        .containsExactly("classes", "job.jar", "lib");
    assertThat(job.getClasspathInJvm()).isFalse();
  }

  @Test
  void unpacksWhatTheJobsPatternNames() throws Exception {
    set("mapreduce.job.jar.unpack.pattern", "scripts/.*");
    LocalJob job = localize(blob(Kind.JOB_JAR, "my.jar", zip("scripts/run", "lib/a.jar"))).job();
    assertThat(path(job, 0).resolve("scripts/run")).exists();
    assertThat(path(job, 0).resolve("lib")).doesNotExist();
  }

  @Test
  void makesFilesExecutableAndLinksAnUnknownArchiveAsItIs() throws Exception {
    LocalJob job =
        localize(
                blob(Kind.FILE, "map.py", new byte[1]),
                blob(Kind.ARCHIVE, "env.tgz", gzip(tar("bin/tool"))),
                blob(Kind.ARCHIVE, "odd.rar", new byte[3]))
            .job();
    assertThat(path(job, 0)).isExecutable();
    assertThat(path(job, 1).resolve("bin/tool")).isExecutable();
    assertThat(path(job, 2)).hasSize(3);
  }

  @Test
  void onlyAJobThatAddsToHadoopsPackagesGoesOnTheJvmsClassPath() throws Exception {
    assertThat(inJvm("org/apache/hadoop/examples/Sort.class")).isFalse();
    assertThat(inJvm("org/apache/hadoop/mapred/JobConf.class")).isFalse();
    assertThat(inJvm("org/apache/hadoop/mapred/Insider.class")).isTrue();
    assertThat(inJvm("classes/org/apache/hadoop/mapred/Insider.class")).isTrue();
    set("mapreduce.job.classloader", "true");
    assertThat(inJvm("org/apache/hadoop/mapred/Insider.class")).isFalse();
  }

  @Test
  void fetchesContentOnceAndAgainIfItVanishes() throws Exception {
    Resource.Builder file = blob(Kind.FILE, "a", new byte[1]);
    localize(file).release().run();
    LocalJob again = localize(file.setLinkName("another")).job();
    assertThat(fetched).hasSize(1);
    Files.delete(path(again, 0));
    assertThat(path(localize(file).job(), 0)).exists();
  }

  @Test
  void oneUsersRemoteFileIsNotHandedToAnother() throws Exception {
    Resource.Builder remote =
        Resource.newBuilder().setFileName("f").setRemote(RemoteFile.newBuilder().setUri("hdfs:/f"));
    for (String owner : List.of("ann", "bob", "ann")) {
      localizer.localize(descriptor(remote).setOwner(owner).build());
    }
    assertThat(fetched).containsExactly("ann", "bob");
  }

  @Test
  void dropsTheLeastRecentlyUsedButNeverWhatAJobHolds() throws Exception {
    LocalizedJob running = localize(blob(Kind.FILE, "held", new byte[MEGABYTE]));
    LocalizedJob old = localize(blob(Kind.FILE, "old", new byte[MEGABYTE]));
    old.release().run();
    LocalizedJob recent = localize(blob(Kind.FILE, "recent", new byte[MEGABYTE]));
    recent.release().run();
    await().until(() -> !Files.exists(path(old.job(), 0)));
    assertThat(path(running.job(), 0)).exists();
    assertThat(path(recent.job(), 0)).exists();
    assertThat(cache.size()).isLessThanOrEqualTo(cache.capacity());
  }

  @Test
  void aFailureNamesTheFileAndLeavesNothing() {
    assertThatThrownBy(() -> localize(blob(Kind.ARCHIVE, "broken.zip", new byte[9])))
        .hasMessageContaining("broken.zip");
    assertThatThrownBy(() -> localize(blob(Kind.FILE, "../../up", new byte[9])))
        .hasMessageContaining("leads out");
    await().ignoreExceptions().until(() -> Folders.regularFiles(root.resolve("scratch")).isEmpty());
    assertThat(cache.size()).isZero();
  }

  private boolean inJvm(String entry) throws Exception {
    return localize(blob(Kind.JOB_JAR, "my.jar", zip(entry))).job().getClasspathInJvm();
  }

  private void set(String key, String value) {
    configuration.addProperties(Property.newBuilder().setName(key).setValue(value));
  }

  private Resource.Builder blob(Kind kind, String name, byte[] content) {
    String address = "blob" + blobs.size();
    blobs.put(address, content);
    return Resource.newBuilder()
        .setKind(kind)
        .setFileName(name)
        .setLinkName(name)
        .setBlob(BlobRef.newBuilder().setSha256(address));
  }

  private LocalizedJob localize(Resource.Builder... resources) throws Exception {
    return localizer.localize(descriptor(resources).build());
  }

  private static JobDescriptor.Builder descriptor(Resource.Builder... resources) {
    JobDescriptor.Builder job = JobDescriptor.newBuilder();
    for (Resource.Builder resource : resources) {
      job.getSpecBuilder().addResources(resource);
    }
    return job;
  }

  private static Path path(LocalJob job, int resource) {
    return Path.of(job.getResources(resource).getPath());
  }
}
