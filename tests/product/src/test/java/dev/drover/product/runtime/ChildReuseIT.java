package dev.drover.product.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.JobJar;
import dev.drover.harness.Product;
import dev.drover.harness.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A task must not be able to tell that its JVM has run others. The cluster has one core. */
class ChildReuseIT {
  @TempDir static Path folder;
  private static TestCluster cluster;
  private static ProbeJobs jobs;

  @BeforeAll
  static void start() {
    cluster = TestCluster.builder().start();
    jobs = new ProbeJobs(cluster, folder);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void noTaskSeesWhatTheOnesBeforeItSpoilt() throws Exception {
    List<Map<String, String>> tasks = new ArrayList<>(jobs.run(Probes.Vandal.class, 4));
    tasks.addAll(jobs.run(Probes.Vandal.class, 2));

    assertThat(distinct(tasks, "pid")).hasSizeLessThan(3);
    tasks.forEach(findings -> findings.keySet().removeAll(List.of("pid", "loader")));
    assertThat(tasks).hasSize(6).containsOnly(tasks.get(0));
    assertThat(tasks.get(0))
        .containsEntry("statics", "[] 1 0")
        .containsEntry("folder", "[job.jar, job.xml, tmp] []")
        .containsEntry("job.xml", "true");
  }

  @Test
  void classesWithOnlyConstantsKeepTheirLoaderAcrossTasksAndJobs() throws Exception {
    List<Map<String, String>> tasks = new ArrayList<>(jobs.run(Probes.Tidy.class, 3));
    tasks.addAll(jobs.run(Probes.Tidy.class, 3));
    assertThat(distinct(tasks, "loader")).hasSameSizeAs(distinct(tasks, "pid")).hasSizeLessThan(3);
  }

  @Test
  @Tag("slow")
  void apachesExamplesKeepTheirLoader() throws Exception {
    Path numbers = Files.writeString(folder.resolve("numbers"), "1 2\n3 4\n");
    // TeraGen computes a table when it is initialized, so a job after it must make the new loader.
    cluster
        .drover("jar", Product.apacheExamplesJar(), "teragen", 100, folder.resolve("rows"))
        .requireSuccess();
    cluster
        .drover("jar", Product.apacheExamplesJar(), "wordcount", numbers, folder.resolve("first"))
        .requireSuccess();
    List<List<Object>> programs =
        List.of(
            List.of("wordcount", numbers, folder.resolve("counts")),
            List.of("grep", numbers, folder.resolve("matches"), "[13]"),
            List.of("secondarysort", numbers, folder.resolve("pairs")),
            List.of("terasort", folder.resolve("rows"), folder.resolve("sorted")));
    for (List<Object> program : programs) {
      for (String job :
          cluster.drover("jar", Product.apacheExamplesJar(), program).requireSuccess().jobIds()) {
        assertThat(syslogs(job)).as("%s", program).isNotEmpty().doesNotContain("afresh");
      }
    }
    Job spoilt = jobs.job(Probes.Vandal.class, 3);
    jobs.run(spoilt);
    assertThat(syslogs(spoilt.getJobID().toString())).contains("afresh");
  }

  @ParameterizedTest
  @ValueSource(strings = {"thread", "comparator", "authenticator"})
  void whatCannotBeUndoneRetiresTheJvm(String deed) throws Exception {
    Job job = jobs.job(Probes.Squatter.class, 2);
    job.getConfiguration().set("deed", deed);
    assertThat(distinct(jobs.run(job), "pid")).hasSize(2);
  }

  @Test
  void aJarRebuiltAtTheSamePathIsReadAgain() throws Exception {
    for (String version : List.of("1", "2")) {
      assertThat(jobs.run(readerJob(version)).get(0)).containsEntry("version", version);
    }
  }

  /** Every job has a jar and a loader of its own, which is the most that a child can be left. */
  @Test
  @Tag("slow")
  void aChildStaysFlatOverManyJobs() throws Exception {
    int count = Integer.getInteger("drover.test.jobs", 200);
    Map<String, String> before = gaugeAfter(0, 30);
    Map<String, String> after = gaugeAfter(30, count);
    System.out.println("Before: " + before + ", after " + count + " jobs: " + after);

    assertThat(after.get("pid")).isEqualTo(before.get("pid"));
    Map.of("heap", 4_000_000, "classes", 150, "threads", 1, "files", 4)
        .forEach(
            (measure, slack) ->
                assertThat(Long.parseLong(after.get(measure)))
                    .as(measure)
                    .isLessThanOrEqualTo(Long.parseLong(before.get(measure)) + slack));
  }

  private static Map<String, String> gaugeAfter(int first, int count) throws Exception {
    for (int job = first; job < first + count; job++) {
      jobs.run(readerJob("flat" + job));
    }
    return jobs.run(Probes.Gauge.class, 1).get(0);
  }

  private static Job readerJob(String version) throws Exception {
    Job job = jobs.job(Probes.Reader.class, 1);
    JobJar jar = new JobJar().classes(Probes.class, Probe.class).file("version", version);
    job.setJar(jar.write(folder.resolve("rebuilt.jar")).toString());
    return job;
  }

  private static String syslogs(String jobId) throws Exception {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(cluster.dataDir().resolve("logs"))) {
      for (Path file : files.filter(path -> path.endsWith("syslog")).toList()) {
        text.append(file.toString().contains(jobId) ? Files.readString(file) : "");
      }
    }
    return text.toString();
  }

  private static List<String> distinct(List<Map<String, String>> tasks, String finding) {
    return tasks.stream().map(findings -> findings.get(finding)).distinct().toList();
  }
}
