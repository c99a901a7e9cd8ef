package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.jobtracker.view.ClusterView;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.TaskKind;
import java.util.List;

/** What the rules look at: a job, all its attempts, and those of its maps and of its reducers. */
record Evidence(
    ClusterView view,
    JobReport job,
    List<AttemptDetail> attempts,
    List<AttemptDetail> maps,
    List<AttemptDetail> reducers) {

  static Evidence gather(ClusterView view, JobReport job, List<AttemptDetail> attempts) {
    return new Evidence(
        view, job, attempts, ofKind(attempts, TaskKind.MAP), ofKind(attempts, TaskKind.REDUCE));
  }

  /** Starts a finding that points to an attempt. */
  static Finding.Builder about(AttemptDetail attempt, String kind) {
    return Finding.newBuilder().setKind(kind).setAttempt(Attempts.id(attempt));
  }

  static String taskName(AttemptDetail attempt) {
    return Attempts.taskName(Attempts.id(attempt));
  }

  /** Such as mapreduce.map.memory.mb. Job set-up, commit and abort run with the maps' settings. */
  static String setting(AttemptDetail attempt, String name) {
    return "mapreduce." + (Attempts.kind(attempt) == TaskKind.REDUCE ? "reduce." : "map.") + name;
  }

  static String moreMemory(AttemptDetail attempt) {
    return "Raise %s, and any -Xmx in %s with it"
        .formatted(setting(attempt, "memory.mb"), setting(attempt, "java.opts"));
  }

  private static List<AttemptDetail> ofKind(List<AttemptDetail> attempts, TaskKind kind) {
    return attempts.stream().filter(attempt -> Attempts.kind(attempt) == kind).toList();
  }
}
