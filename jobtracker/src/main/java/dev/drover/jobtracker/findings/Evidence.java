package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.jobtracker.view.ClusterView;
import dev.drover.jobtracker.view.Figures;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.TaskKind;
import java.util.ArrayList;
import java.util.List;

/**
 * What the rules look at.
 *
 * @param maps without the failed attempts, as are the reducers
 * @param busy whether any attempt of the job runs
 */
record Evidence(
    ClusterView view,
    JobReport job,
    List<Figures> maps,
    List<Figures> reducers,
    List<AttemptDetail> failed,
    boolean busy) {

  static Evidence gather(ClusterView view, JobReport job, List<Figures> attempts) {
    List<Figures> maps = new ArrayList<>();
    List<Figures> reducers = new ArrayList<>();
    List<AttemptDetail> failed = new ArrayList<>();
    boolean busy = false;
    for (Figures attempt : attempts) {
      busy |= attempt.running();
      if (attempt.failed()) {
        failed.add(attempt.detail());
      } else if (attempt.kind() == TaskKind.MAP) {
        maps.add(attempt);
      } else if (attempt.kind() == TaskKind.REDUCE) {
        reducers.add(attempt);
      }
    }
    return new Evidence(view, job, maps, reducers, failed, busy);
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
}
