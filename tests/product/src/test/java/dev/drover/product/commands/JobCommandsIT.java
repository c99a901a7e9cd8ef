package dev.drover.product.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.drover.harness.CommandResult;
import dev.drover.harness.JobJar;
import dev.drover.harness.RunningCommand;
import dev.drover.harness.TestCluster;
import dev.drover.harness.TestHdfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobCommandsIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final TestCluster cluster = TestCluster.shared();
  @TempDir Path folder;

  @Test
  void aFinishedJobIsReportedListedAndCounted() throws IOException {
    CommandResult run = run("one\ntwo\n", "-Dtest.name=red\u001b[31m").requireSuccess();
    String job = run.jobIds().get(0);

    assertThat(run.out()).isEmpty();
    assertThat(run.err())
        .contains("Map input records=2")
        .doesNotContain("WARN", "INFO", "SLF4J", "\u001b")
        .endsWith("Output: " + output() + "\n");
    assertThat(out("job", "-list", "all")).containsPattern(job + " +succeeded +1/1 +0/0");
    assertThat(out("job", "-counter", job, "lines", "plain")).isEqualTo("2\n");
    assertThat(json("job", "status", "--json", job).at("/summary/state").asText())
        .isEqualTo("JOB_SUCCEEDED");
    assertThat(cluster.drover("job", "kill", job).exitCode()).isEqualTo(1);
  }

  @Test
  void aFailureStartsWithItsRootCauseAndEndsWithTheCommandThatShowsMore() throws IOException {
    CommandResult run = run("throw bad record\n", "-Dmapreduce.map.maxattempts=1");
    String job = run.jobIds().get(0);

    assertThat(run.exitCode()).isEqualTo(ScriptedDriver.FAILURE_EXIT_CODE);
    assertThat(run.err())
        .containsSubsequence(
            job + " failed: java.lang.IllegalStateException: bad record",
            "ObedientMapper.map",
            "Host:",
            "Split:   file:" + folder.resolve("in") + ":0+17")
        .endsWith("drover job logs " + job + " --failed\n");
    assertThat(out("job", "logs", job, "--failed")).contains("wrapper", "Caused by");
    assertThat(out("job", "explain", job)).contains("bad record", "Remedy:");
    assertThat(cluster.drover("job", "wait", job).exitCode()).isEqualTo(1);
  }

  @Test
  void aDetachedJobCanBeSteeredAndFollowed() throws IOException {
    Path gate = folder.resolve("gate");
    String job = detach("await " + gate);

    try (RunningCommand logs = cluster.script("drover", "job", "logs", job, "--follow").start()) {
      await().atMost(PATIENCE).until(() -> logs.text().contains("waiting for the gate"));
      out("job", "-set-priority", job, "high");
      assertThat(out("job", "-status", job)).containsPattern("Priority: +high");
      out("job", "-fail-task", job.replace("job_", "attempt_") + "_m_000000_0");
      Files.createFile(gate);

      assertThat(json("job", "wait", job, "--json").at("/summary/maps/failedAttempts").asInt())
          .isEqualTo(1);
      assertThat(logs.await().requireSuccess().out()).contains("through the gate");
    }
  }

  @Test
  void aKilledJobLeavesNoOutput() throws IOException {
    String job = detach("await " + folder.resolve("never"));
    out("job", "-kill", job);

    CommandResult wait = cluster.drover("job", "wait", job);
    assertThat(wait.exitCode()).isEqualTo(1);
    assertThat(wait.err()).contains("was killed");
    assertThat(output().resolve("part-m-00000")).doesNotExist();
  }

  @Test
  void shipsFilesAndFoldersUnderTheirLinks() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "alpha");
    Path tree = Files.createDirectories(folder.resolve("tree/inner"));
    Files.writeString(tree.resolve("leaf"), "beta");
    String files = file + "#link," + tree.getParent();

    run("read link\nread tree/inner/leaf\n", "-files=" + files).requireSuccess();

    assertThat(output().resolve("part-m-00000"))
        .hasContent("read link\talpha\nread tree/inner/leaf\tbeta\n");
  }

  @Test
  void jobControlRunsAChainAndFailsWhatDependsOnAFailure() throws IOException {
    assertThat(out("jar", JobJar.of(ScriptedDriver.class), "chain", input("one\n"), output()))
        .isEqualTo("2 succeeded, 2 failed, STOPPED\n");
  }

  @Test
  void aDriverSeesItsResourcesAsFilesAndTheDefaultFileSystem() throws IOException {
    Path jar =
        new JobJar()
            .mainClass(ScriptedDriver.class)
            .classesUnder("classes/", ScriptedDriver.class)
            .file("note.txt", "hello")
            .write(folder.resolve("job.jar"));
    String hdfs = TestHdfs.shared().uri().toString();

    assertThat(out("jar", jar, "-fs", hdfs, "describe")).isEqualTo(hdfs + "\nhdfs\nhello\n");
  }

  @Test
  void aShippedFileIsAlsoOnTheDefaultFileSystemWhileTheJobRuns() throws IOException {
    TestHdfs hdfs = TestHdfs.shared();
    Path file = Files.writeString(folder.resolve("file"), "alpha");
    String staging = hdfs.newFolder().toString();
    out(
        "jar",
        JobJar.of(ScriptedDriver.class),
        "-fs",
        hdfs.uri(),
        "-files",
        file + "#link",
        "-Dyarn.app.mapreduce.am.staging-dir=" + staging,
        "run",
        input("open\nread link\n").toUri(),
        output().toUri());

    assertThat(output().resolve("part-m-00000")).hasContent("open\talpha\nread link\talpha\n");
    assertThat(hdfs.fileSystem().listFiles(new org.apache.hadoop.fs.Path(staging), true).hasNext())
        .isFalse();
  }

  @Test
  void clusterStatusShowsTheWorkers() throws IOException {
    assertThat(out("cluster", "status")).contains("2 active of 2");
    assertThat(json("cluster", "status", "--json").get("workers")).hasSize(2);
  }

  private CommandResult run(String lines, String option) throws IOException {
    return cluster.drover(
        "jar", JobJar.of(ScriptedDriver.class), option, "run", input(lines), output());
  }

  private String detach(String lines) throws IOException {
    Path jar = JobJar.of(ScriptedDriver.class);
    return out("job", "submit", "--detach", jar, "run", input(lines), output()).strip();
  }

  private Path input(String lines) throws IOException {
    return Files.writeString(folder.resolve("in"), lines);
  }

  private Path output() {
    return folder.resolve("out");
  }

  private String out(Object... arguments) {
    return cluster.drover(arguments).requireSuccess().out();
  }

  private JsonNode json(Object... arguments) throws IOException {
    return new ObjectMapper().readTree(out(arguments));
  }
}
