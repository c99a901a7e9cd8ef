package dev.drover.client.provider;

import dev.drover.client.connection.Tracker;
import dev.drover.protocol.message.JobReport;
import java.io.IOException;

/** Hears of the jobs that a driver submits, on the driver's own threads. */
public interface JobListener {
  void submitted(Tracker tracker, JobReport job) throws IOException;

  /** Comes several times a second while the driver waits for the job and wants it shown. */
  void progressed(Tracker tracker, JobReport job) throws IOException;

  /** Comes once, when the driver first learns that the job has ended. */
  void ended(Tracker tracker, JobReport job, boolean verbose) throws IOException;

  /** The driver has asked for Hadoop's local runner, of whose jobs nothing is heard. */
  void runsLocally();
}
