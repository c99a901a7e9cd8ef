package dev.drover.compatibility.features;

import dev.drover.compatibility.JobFixture;
import dev.drover.harness.JobJar;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.util.GenericOptionsParser;

/** Runs a {@link Probe} as the only task of a job. */
abstract class ProbeFixture extends JobFixture {
  /** Applies {@code -files}, {@code -D} and their like, as a command line would. */
  static JobSetup options(String... options) {
    return job -> new GenericOptionsParser(job.getConfiguration(), options);
  }

  @Override
  protected List<Class<?>> jobClasses() {
    return List.of(getClass(), Probe.class, ProbeFixture.class, JobFixture.class);
  }

  /** The usual job jar, for a test to add to. */
  JobJar jobJar() throws IOException {
    return new JobJar().classes(jobClasses().toArray(Class<?>[]::new));
  }

  List<String> findings(Class<? extends Probe> probe, JobSetup setup) throws Exception {
    input("unread\n");
    return output(
        run(
            job -> {
              job.setMapperClass(probe);
              job.setNumReduceTasks(0);
              job.setMaxMapAttempts(1);
              setup.apply(job);
            }));
  }
}
