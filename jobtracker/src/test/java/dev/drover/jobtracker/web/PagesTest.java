package dev.drover.jobtracker.web;

import static dev.drover.jobtracker.web.Website.ATTEMPT;
import static dev.drover.jobtracker.web.Website.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.protobuf.util.JsonFormat;
import dev.drover.jobtracker.view.FakeCluster;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.CounterGroup;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.ListAttemptsResponse;
import dev.drover.protocol.message.WorkerReport;
import io.prometheus.metrics.core.metrics.Gauge;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagesTest {
  private Website site;
  private FakeCluster fake;

  @BeforeEach
  void start(@TempDir Path folder) {
    site = new Website(folder);
    fake = site.fake;
  }

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void whatUsersWroteStaysTextOnEveryPage() throws Exception {
    writeEverywhere("\"'><blink>{{title}}");
    fake.log = Optional.of("</pre><blink>");

    for (String path : Iterables.concat(Website.SHARED_PATHS, Website.PRIVATE_PATHS)) {
      HttpResponse<String> response = site.get(path + "?search=%3Cblink%3E");
      assertThat(response.statusCode()).as(path).isEqualTo(200);
      assertThat(response.body()).as(path).doesNotContain("<blink>");
      assertThat(response.headers().firstValue("content-security-policy").orElseThrow())
          .startsWith("default-src 'none'")
          .doesNotContain("unsafe");
    }
    assertThat(site.get(JOB).body()).contains("&lt;blink&gt;{{title}}");
    assertThat(site.get("/%3Cblink%3E").body()).contains("&lt;blink&gt;");
  }

  @Test
  void noPageShowsThePasswordOfAUrl() throws Exception {
    writeEverywhere("ftp://ann:hunter2@host/in");

    for (String path : Iterables.concat(Website.SHARED_PATHS, Website.PRIVATE_PATHS)) {
      assertThat(site.get(path).body()).as(path).doesNotContain("hunter2");
    }
    assertThat(site.get(ATTEMPT).body()).contains("ftp://ann:******@host/in");
  }

  @Test
  void theJobsOwnSettingsComeFirstAndSearchCannotProbeSecrets() throws Exception {
    fake.configuration.addPropertiesBuilder().setName("a.default").setFromDefault(true);
    fake.configuration.addPropertiesBuilder().setName("z.password").setValue("hunter2");

    assertThat(site.get(JOB + "/configuration").body())
        .containsSubsequence("z.password", "******", "a.default")
        .doesNotContain("hunter2");
    assertThat(site.get(JOB + "/configuration?search=hunt").body()).doesNotContain("z.password");
  }

  @Test
  void theSummaryOfAHugeJobStaysSmall() throws Exception {
    Random random = new Random(1);
    for (int task = 0; task < 20_000; task++) {
      long start = FakeCluster.START + random.nextInt(600_000);
      AttemptDetail.Builder attempt =
          task % 10 == 0 ? fake.failedMap(Failure.newBuilder()) : fake.map("", 1_000, 1);
      attempt.setWorkerId("w" + task % 997).setSpeculative(task % 7 == 0);
      attempt.setStartTime(start).setFinishTime(start + 1_000);
    }
    fake.job.getSummaryBuilder().setFinishTime(FakeCluster.START + 601_000);

    assertThat(site.get(JOB).body()).contains("w0 and 83 more").hasSizeLessThan(200_000);
  }

  @Test
  void attemptsAreFilteredOrderedAndPaged() throws Exception {
    for (int task = 0; task < 10; task++) {
      fake.map("w" + task % 2, 100L * task, 1);
    }
    fake.reducer(1, 1);
    String query = "?kind=map&worker=w1&order=longest&offset=1&limit=2";

    ListAttemptsResponse.Builder list = ListAttemptsResponse.newBuilder();
    JsonFormat.parser().merge(site.get("/api/v1" + JOB + "/attempts" + query).body(), list);

    assertThat(list.getTotal()).isEqualTo(5);
    assertThat(list.getAttemptsList())
        .extracting(attempt -> attempt.getStatus().getId().getTask())
        .containsExactly(7, 5);
    assertThat(site.get(JOB + "/tasks" + query).body())
        .containsSubsequence("Map 7", "Map 5", "2–3 of 5 attempts", "Previous", "Next");
  }

  @Test
  void aLongLogShowsItsEndAndLeadsBack() throws Exception {
    fake.map("w1", 100, 1);
    fake.log = Optional.of("opening line\n" + "x".repeat(100_000) + "closing line");

    assertThat(site.get(ATTEMPT).body())
        .contains("closing line", "data-tail", "Previous")
        .doesNotContain("opening line");
    assertThat(site.get(ATTEMPT + "?offset=0").body())
        .contains("opening line", "Next")
        .doesNotContain("data-tail");
  }

  @Test
  void anAttemptWhoseWorkerIsGoneStillHasItsPage() throws Exception {
    fake.failedMap(Failure.newBuilder().setDetail("the stack trace"));
    fake.log = Optional.empty();

    assertThat(site.get(ATTEMPT).body()).contains("the stack trace", "The worker is gone.");
    assertThat(site.get("/api/v1" + ATTEMPT + "/log").statusCode()).isEqualTo(409);
  }

  @Test
  void mistakesAreNamed() throws Exception {
    expectRefusal("/jobs/job_9_9", 404, "There is no job job_9_9");
    expectRefusal("/attempts/nonsense", 404, "not the id of a task or an attempt");
    expectRefusal("/tasks/task_1_0001_m_000007", 404, "has started");
    expectRefusal("/jobs?offset=-1", 400, "expected a whole number from 0");
    expectRefusal("/api/v1/jobs?limit=99999999999999999999", 400, "from 1 to 1000");
    expectRefusal("/api/v1" + JOB + "/attempts?state=odd", 400, "one of running, succeeded");
  }

  @Test
  void servesTheRegistrysMetrics() throws Exception {
    Gauge.builder().name("drover_cores").register(site.metrics).set(8);

    assertThat(site.get("/metrics").body()).contains("drover_cores 8.0");
  }

  private void expectRefusal(String path, int status, String reason) throws Exception {
    HttpResponse<String> response = site.get(path);
    assertThat(response.statusCode()).as(path).isEqualTo(status);
    assertThat(response.body()).contains(reason);
  }

  private void writeEverywhere(String text) {
    CounterGroup.Builder counters = CounterGroup.newBuilder().setName(text);
    counters.addCountersBuilder().setName(text);
    AttemptDetail.Builder attempt =
        fake.failedMap(
                Failure.newBuilder()
                    .setSummary(text)
                    .setDetail(text)
                    .addUserFrames(text)
                    .setInputPosition(text)
                    .setStderrTail(text))
            .setWorkerId(text)
            .setHost(text)
            .setSplitDescription(text);
    attempt.getStatusBuilder().setStatusText(text).addCounters(counters);
    fake.reducer(1_000_000, 1_000_000).addHotKeysBuilder().setKey(text);
    fake.reducer(1, 1);
    fake.job.setOutputPath(text).setWaitingReason(text).addCounters(counters);
    fake.job.getSummaryBuilder().setName(text).setOwner(text).setQueue(text);
    fake.configuration.addPropertiesBuilder().setName(text).setValue(text);

    fake.cluster.addQueuesBuilder().setName(text);
    WorkerReport.Builder worker = fake.cluster.addWorkersBuilder().setWorkerId(text);
    worker.setStateReason(text).getHealthBuilder().addDisksBuilder().setPath(text).setProblem(text);
  }
}
