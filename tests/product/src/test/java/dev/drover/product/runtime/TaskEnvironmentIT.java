package dev.drover.product.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.JobJar;
import dev.drover.harness.TestCluster;
import dev.drover.harness.TestHdfs;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.Map;
import javax.tools.ToolProvider;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.FileSystemCounter;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Hadoop promises a task about the place where it runs. */
class TaskEnvironmentIT {
  @TempDir Path folder;
  private ProbeJobs jobs;

  @BeforeEach
  void useSharedCluster() {
    jobs = new ProbeJobs(TestCluster.shared(), folder);
  }

  @Test
  void aTaskHasItsKeysLinksIdentityAndLogs() throws Exception {
    PrivilegedExceptionAction<Job> create = () -> jobs.job(Probes.Surroundings.class, 1);
    Job job = UserGroupInformation.createRemoteUser("ann").doAs(create);
    job.addCacheFile(
        URI.create(Files.writeString(folder.resolve("cached"), "text").toUri() + "#link"));
    job.getCredentials().addSecretKey(new Text("secret"), new byte[] {7});
    String site = "<configuration><property name='site.key' value='set'/></configuration>";
    job.getConfiguration()
        .addResource(new ByteArrayInputStream(site.getBytes(UTF_8)), "core-site.xml");
    job.getConfiguration()
        .setStrings(
            "keys",
            MRJobConfig.ID,
            MRJobConfig.TASK_ID,
            MRJobConfig.TASK_ATTEMPT_ID,
            MRJobConfig.TASK_ISMAP,
            MRJobConfig.TASK_PARTITION,
            MRJobConfig.TASK_OUTPUT_DIR,
            MRJobConfig.APPLICATION_ATTEMPT_ID,
            MRJobConfig.CACHE_LOCALFILES);

    Map<String, String> found = jobs.run(job).get(0);

    String number = job.getJobID().toString().substring("job".length());
    assertThat(found)
        .containsEntry(MRJobConfig.ID, "job" + number)
        .containsEntry(MRJobConfig.TASK_ID, "task" + number + "_m_000000")
        .containsEntry(MRJobConfig.TASK_ATTEMPT_ID, "attempt" + number + "_m_000000_0")
        .containsEntry(MRJobConfig.TASK_ISMAP, "true")
        .containsEntry(MRJobConfig.TASK_PARTITION, "0")
        .containsEntry(MRJobConfig.APPLICATION_ATTEMPT_ID, "1")
        .containsEntry("link", "text")
        .containsEntry("link through Hadoop", "text")
        .containsEntry("site", "set")
        .containsEntry("class without a configuration", "true")
        .containsEntry("user", "ann")
        .containsEntry("secret", "7")
        .containsEntry("user's secret", "7")
        .containsEntry("com.google.protobuf.Message", "null")
        .containsEntry("io.grpc.Channel", "null")
        .containsEntry("org.objectweb.asm.Type", "null");
    assertThat(found.get(MRJobConfig.TASK_OUTPUT_DIR)).contains(folder.toString());
    assertThat(found.get(MRJobConfig.CACHE_LOCALFILES)).startsWith("/").endsWith("/link");
    assertThat(
            jobs.cluster()
                .drover("job", "logs", job.getJobID(), found.get(MRJobConfig.TASK_ATTEMPT_ID))
                .requireSuccess()
                .text())
        .contains("to stdout", "to stderr", "to log4j", "to commons-logging", "to SLF4J");
  }

  @Test
  void smallReadsAndWritesOnHdfsAreExactAndEachTaskCountsItsOwn() throws Exception {
    for (int run = 0; run < 2; run++) {
      Job job = jobs.job(Probes.Scribe.class, 1);
      job.getConfiguration().set("file", TestHdfs.shared().newFolder() + "/file");
      Map<String, String> found = jobs.run(job).get(0);
      assertThat(found).containsEntry("wrong reads", "0").containsEntry("ends at the end", "true");
      assertThat(job.getCounters().findCounter("HDFS", FileSystemCounter.BYTES_READ).getValue())
          .hasToString(found.get("bytes read"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"com.google.protobuf.Message", "io.grpc.Channel"})
  void aJobMayBundleALibraryThatDroverUses(String type) throws Exception {
    Job job = jobs.job(Probes.LibraryUser.class, 1);
    job.setJar(jarWithOwnVersionOf(type));
    assertThat(jobs.run(job).get(0)).containsEntry("library", "own");
  }

  @ParameterizedTest
  @CsvSource({
    "com.google.common.base.Strings, guava.jar",
    "io.netty.util.Version, netty-common.jar"
  })
  void aBundledLibraryThatConflictsWithHadoopsIsNamedAndCanBePreferred(String type, String hadoops)
      throws Exception {
    String jar = jarWithOwnVersionOf(type);
    Job conflicting = jobs.job(Probes.LibraryUser.class, 1);
    conflicting.setJar(jar);
    assertThat(jobs.fail(conflicting))
        .contains(
            "NoSuchMethodError",
            "Hadoop's " + hadoops,
            "the job's job.jar",
            "mapreduce.job.classloader");
    for (String remedy :
        new String[] {
          MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST
        }) {
      Job preferring = jobs.job(Probes.LibraryUser.class, 1);
      preferring.setJar(jar);
      preferring.getConfiguration().setBoolean(remedy, true);
      assertThat(jobs.run(preferring).get(0)).containsEntry("library", "own");
    }
  }

  /** Packs a class of a library's name, with a method that the real one lacks, and its caller. */
  private String jarWithOwnVersionOf(String type) throws Exception {
    String simpleName = type.substring(type.lastIndexOf('.') + 1);
    Path library =
        Files.writeString(
            folder.resolve(simpleName + ".java"),
            "package %s; public class %s { public static String own() { return \"own\"; } }"
                .formatted(type.substring(0, type.lastIndexOf('.')), simpleName));
    Path caller =
        Files.writeString(
            folder.resolve("Caller.java"),
            "public class Caller { public static String call() { return %s.own(); } }"
                .formatted(type));
    String[] arguments = {
      "-proc:none", "--release", "17", "-cp", "", library.toString(), caller.toString()
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    return new JobJar()
        .classes(Probes.class, Probe.class)
        .file("Caller.class", Files.readAllBytes(folder.resolve("Caller.class")))
        .file(
            type.replace('.', '/') + ".class",
            Files.readAllBytes(folder.resolve(simpleName + ".class")))
        .write(folder.resolve(simpleName + ".jar"))
        .toString();
  }
}
