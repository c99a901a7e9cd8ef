package dev.drover.jobtracker.core;

import dev.drover.jobtracker.counters.CounterTable;
import dev.drover.jobtracker.sharing.Share;
import dev.drover.jobtracker.sharing.Shares;
import dev.drover.protocol.message.CommitterTraits;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.Priority;
import dev.drover.protocol.message.TaskKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An unfinished job. Everything that the core knows of it hangs from here, and goes with it. */
final class Job {
  /** Follows from the state of the stages. Any but the last can turn into ABORTING. */
  enum Phase {
    SETTING_UP,
    RUNNING,
    COMMITTING,
    ABORTING
  }

  final long number;
  final String id;
  final JobDescriptor descriptor;
  final JobSpec spec;
  final String queue;
  final Splits splits;
  final long submitTime;
  final Share<Job> share;
  final Stage maps;
  final Stage reduces;
  final Stage setup;
  final Stage commit;
  final Stage abort;
  final List<Stage> stages;
  final CounterTable counterTable = new CounterTable();
  final MapOutputFeed mapOutputs;
  final Map<Worker, Presence> presences = new LinkedHashMap<>();

  /** Workers that the job stays away from while it can, after fetch failures. */
  final Set<Worker> shunned = new LinkedHashSet<>();

  /** For each worker, those with which a fetch has failed, in either direction. */
  final Map<Worker, Set<Worker>> brokenLinks = new LinkedHashMap<>();

  final int[] mapsByLocality = new int[JobRecord.Locality.SAME_HOST_VALUE + 1];

  Priority priority;
  long startTime;
  long version;
  int events;
  int ownTaskEvents;
  boolean hasLostOutput;
  long[] counterTotals = new long[0];
  CommitterTraits committer = CommitterTraits.getDefaultInstance();
  JobRecord.@Nullable Doomed doom;

  /** When the last map finished, from which a reducer's own pace is measured. */
  long mapsDoneAt;

  /** When its remaining attempts were asked to stop, so that it can be committed or aborted. */
  long closingSince = Time.NEVER;

  /** Whether they have stopped, or have been waited for long enough. */
  boolean quiet;

  Job(long number, JobRecord.Accepted accepted, Splits splits, Shares<Job> shares) {
    this.number = number;
    this.splits = splits;
    descriptor = accepted.getJob();
    spec = descriptor.getSpec();
    id = spec.getJobId();
    queue = queueOf(spec);
    submitTime = accepted.getTime();
    priority = spec.getPriority();
    maps = new Stage(TaskKind.MAP, spec.getMap(), spec.getMaps());
    reduces = new Stage(TaskKind.REDUCE, spec.getReduce(), spec.getReduces());
    setup = new Stage(TaskKind.JOB_SETUP, spec.getMap(), 1);
    commit = new Stage(TaskKind.JOB_COMMIT, spec.getMap(), 1);
    abort = new Stage(TaskKind.JOB_ABORT, spec.getMap(), 1);
    stages = List.of(maps, reduces, setup, commit, abort);
    mapOutputs = new MapOutputFeed(id, spec.getReduces() == 0 ? 0 : spec.getMaps());
    share = shares.add(queue, descriptor.getOwner(), id, priority, this);
  }

  static String queueOf(JobSpec spec) {
    return spec.getQueue().isBlank() ? Shares.DEFAULT_QUEUE : spec.getQueue().strip();
  }

  Stage stage(TaskKind kind) {
    return stages.get(kind.getNumber());
  }

  Phase phase() {
    if (doom != null) {
      return Phase.ABORTING;
    }
    if (setup.count(Task.State.SUCCEEDED) == 0) {
      return Phase.SETTING_UP;
    }
    return maps.isFinished() && reduces.isFinished() ? Phase.COMMITTING : Phase.RUNNING;
  }

  /** The stage from which the job would launch a task if it had a place. */
  @Nullable Stage readyStage() {
    Stage stage =
        switch (phase()) {
          case SETTING_UP -> setup.running.isEmpty() ? setup : null;
          case RUNNING -> reducerIsNext() ? reduces : maps;
          case COMMITTING -> quiet && commit.running.isEmpty() ? commit : null;
          case ABORTING -> quiet && abort.running.isEmpty() ? abort : null;
        };
    return stage != null && stage.waiting() > 0 ? stage : null;
  }

  int leastMemoryMb() {
    int map = maps.spec.getMemoryMb();
    return reduces.size == 0 ? map : Math.min(map, reduces.spec.getMemoryMb());
  }

  boolean needsMapOutput() {
    return phase() == Phase.RUNNING && !reduces.isFinished();
  }

  Presence presenceOn(Worker worker) {
    Presence presence = presences.get(worker);
    if (presence == null) {
      presence = new Presence(this, worker);
      presences.put(worker, presence);
      worker.presences.add(presence);
    }
    return presence;
  }

  /** A copy, so that the caller may end them. */
  List<Attempt> attempts() {
    List<Attempt> all = new ArrayList<>();
    stages.forEach(stage -> all.addAll(stage.running));
    return all;
  }

  /**
   * A reducer that starts early only holds a place that a map could use, so it must be asked for,
   * and even then maps keep more than half of the job's places.
   */
  private boolean reducerIsNext() {
    if (reduces.waiting() == 0) {
      return false;
    }
    if (!spec.hasReduceSlowstart()) {
      return maps.waiting() == 0;
    }
    int due = Math.min(maps.size, (int) Math.ceil(spec.getReduceSlowstart() * maps.size));
    return maps.done() >= due && (maps.waiting() == 0 || maps.active() > reduces.active() + 1);
  }
}
