package dev.drover.jobtracker.core;

import java.util.ArrayList;
import java.util.List;

/** What one worker has of one job. */
final class Presence {
  final Job job;
  final Worker worker;

  /** Maps that succeeded here. Some may since have been run again elsewhere. */
  final List<Task> maps = new ArrayList<>();

  /** Whether the worker has been sent the job. */
  boolean started;

  int runningReducers;

  /** How much of the job's {@link MapOutputFeed} the worker has been sent. */
  int feedPosition;

  int sourcesSent;

  Presence(Job job, Worker worker) {
    this.job = job;
    this.worker = worker;
  }

  boolean holdsNeededOutput() {
    return job.needsMapOutput() && maps.stream().anyMatch(map -> map.hasOutputOn(worker));
  }
}
