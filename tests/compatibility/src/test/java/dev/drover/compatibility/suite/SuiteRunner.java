package dev.drover.compatibility.suite;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Cluster;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs the named test classes, in a JVM of their own since they change global state. For each it
 * writes the file CLASS.problems in the working folder, which is empty if all is well.
 */
public final class SuiteRunner {
  private SuiteRunner() {}

  public static void main(String[] classNames) throws Exception {
    for (String className : classNames) {
      System.err.println("Running " + className + " at " + Instant.now());
      Files.writeString(Path.of(className + ".problems"), problemsOf(className));
    }
    // Hadoop's tests leave threads behind.
    System.exit(0);
  }

  private static String problemsOf(String className) throws Exception {
    int localJobs = localJobs();
    int droverJobs = droverJobs();
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    PostDiscoveryFilter included = test -> FilterResult.includedIf(!isExcluded(test));
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(className))
                .filters(included)
                // Their time limits were set for an idle machine.
                .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled")
                .build(),
            listener);
    TestExecutionSummary summary = listener.getSummary();
    StringWriter text = new StringWriter();
    PrintWriter problems = new PrintWriter(text);
    summary.printFailuresTo(problems, 12);
    if (summary.getTestsSucceededCount() == 0) {
      problems.println("No test passed.");
    }
    if (localJobs() != localJobs) {
      problems.println("A job ran on Hadoop's local runner.");
    }
    if (droverJobs() == droverJobs) {
      problems.println("No job ran on Drover.");
    }
    return text.toString();
  }

  private static boolean isExcluded(TestDescriptor test) {
    return test.getSource().orElse(null) instanceof MethodSource method
        && HadoopTests.excludes(method.getClassName(), method.getMethodName());
  }

  /** The local runner's own count of the job ids it has issued. */
  private static int localJobs() throws ReflectiveOperationException {
    Field count = LocalJobRunner.class.getDeclaredField("jobid");
    count.setAccessible(true);
    return count.getInt(null);
  }

  private static int droverJobs() throws IOException, InterruptedException {
    return new Cluster(new JobConf()).getClusterStatus().getTotalJobSubmissions();
  }
}
