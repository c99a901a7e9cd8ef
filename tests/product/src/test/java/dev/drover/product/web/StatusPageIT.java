package dev.drover.product.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.harness.RunningCommand;
import dev.drover.harness.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The status page of a real cluster, in a real browser. */
@Tag("slow")
class StatusPageIT {
  private static Browser browser;

  private final TestCluster cluster = TestCluster.shared();
  private final List<Job> submitted = new ArrayList<>();

  @TempDir Path scratch;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void stopBrowser() {
    browser.close();
  }

  @AfterEach
  void endJobs() throws Exception {
    for (Job job : submitted) {
      if (!job.isComplete()) {
        job.killJob();
        job.waitForCompletion(false);
      }
    }
  }

  @Test
  void aJobIsWatchedToItsEndWithoutLosingTheFocus() throws Exception {
    Job job = waitingJob("first");
    openFromFrontPage(cluster, job);
    browser.awaitText("#progress", "0 of 1 done, 1 running");
    WebElement tab = browser.find("#tabs a:last-child");
    tab.sendKeys(Keys.SHIFT);

    Files.createFile(scratch.resolve("first"));

    browser.awaitText(".title .state", "succeeded");
    browser.awaitText("#progress", "100%");
    assertThat(browser.find("#timeline rect.map").isDisplayed()).isTrue();
    assertThat(browser.driver.switchTo().activeElement()).isEqualTo(tab);
  }

  @Test
  void aStackTraceIsTwoClicksFromTheFrontPage() throws Exception {
    openFromFrontPage(cluster, failedJob(cluster));
    browser.follow("Stack trace");

    assertThat(browser.find("#diagnosis").getText())
        .contains(
            "NumberFormatException", "at java.base/java.lang.Integer.parseInt", "Emitter.map");
  }

  @Test
  void aJobIsGivenPriorityAndKilledByKeyboard() throws Exception {
    Job job = waitingJob("never");
    openFromFrontPage(cluster, job);

    browser.find("select").sendKeys("High", Keys.TAB, Keys.ENTER);
    browser.find("option[value=high][selected]");
    assertThat(job.getPriority()).isEqualTo(JobPriority.HIGH);

    browser.find("#kill summary").sendKeys(Keys.ENTER, Keys.TAB, Keys.ENTER);
    browser.awaitText(".title .state", "killed");
    assertThat(job.getJobState()).isEqualTo(JobStatus.State.KILLED);
  }

  @Test
  void aNameThatIsHtmlStaysTextAndEveryPageFitsANarrowWindow() throws Exception {
    String name = "<img src=x onerror=alert(1)></title><blink>" + "wide".repeat(30);
    Job job = SampleJobs.of(cluster, scratch, SampleJobs.Emitter.class, List.of("1 1"));
    job.setJobName(name);
    job.waitForCompletion(false);
    openFromFrontPage(cluster, job);

    assertThat(browser.find("h1").getText()).isEqualTo(name);
    assertThat(browser.driver.getTitle()).startsWith(name);

    browser.driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 375, "height", 700, "deviceScaleFactor", 1, "mobile", false));
    for (String link :
        List.of(
            "Summary",
            "Counters",
            "Configuration",
            "Tasks",
            "Map 0",
            "Map 0",
            "Workers",
            "Jobs",
            "Overview")) {
      browser.follow(link);
      assertThat(browser.holds("!document.querySelector('blink, main img')")).as(link).isTrue();
      assertThat(browser.holds("document.documentElement.scrollWidth <= 375")).as(link).isTrue();
    }
    browser.driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
  }

  @Test
  void aRunningAttemptShowsItsOutputAsItComesAndItsStack() throws Exception {
    openFromFrontPage(cluster, waitingJob("first", "second"));
    browser.follow("Tasks");
    browser.follow("Map 0");
    browser.follow("stdout");
    browser.awaitText("#log", "first");

    Files.createFile(scratch.resolve("first"));

    browser.awaitText("#log", "second");
    browser.follow("Dump stack");
    browser.awaitText("#dump", "SampleJobs$Waiter.map");
  }

  @Test
  void aStrangerSignsInWithTheToken() {
    browser.open(cluster.statusLink());
    browser.find("form[action='/leave'] button").click();
    browser.awaitText("main", "bin/start-cluster.sh");

    String token = cluster.statusLink().getQuery().replace("token=", "");
    browser.find("input[name=token]").sendKeys(token, Keys.ENTER);

    browser.awaitText("h1", "Overview");
    assertThat(browser.driver.getCurrentUrl()).doesNotContain(token);
  }

  @Test
  void aFailedAttemptsLogOutlivesItsWorkerAndARestart() throws Exception {
    try (TestCluster own =
        TestCluster.builder().set("drover.web.port", TestCluster.freePort()).start()) {
      Job job = failedJob(own);
      own.stop();
      try (RunningCommand trackerAlone = own.script("drover", "jobtracker").start()) {
        await()
            .atMost(Duration.ofMinutes(2))
            .ignoreExceptions()
            .until(() -> new StatusApi(own).list("/jobs", "jobs").size() == 1);
        assertThat(trackerAlone.process().isAlive()).isTrue();

        openFromFrontPage(own, job);
        browser.follow("Stack trace");
        browser.follow("stdout");

        browser.awaitText("#log", "emitting oops");
      }
    }
  }

  private static void openFromFrontPage(TestCluster cluster, Job job) {
    browser.open(cluster.statusLink());
    browser.find("#" + job.getJobID() + " a").click();
  }

  private Job failedJob(TestCluster where) throws Exception {
    Job job = SampleJobs.of(where, scratch, SampleJobs.Emitter.class, List.of("oops 1"));
    job.setMaxMapAttempts(1);
    assertThat(job.waitForCompletion(false)).isFalse();
    return job;
  }

  /** Its one map waits for each of the files in turn. */
  private Job waitingJob(String... files) throws Exception {
    List<String> lines =
        Arrays.stream(files).map(file -> scratch.resolve(file).toString()).toList();
    Job job =
        SampleJobs.of(cluster, scratch, SampleJobs.Waiter.class, List.of(String.join("\n", lines)));
    job.setSpeculativeExecution(false);
    job.submit();
    submitted.add(job);
    return job;
  }
}
