package dev.drover.tasktracker.attempt;

import dev.drover.protocol.heartbeat.MapOutputReader;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.MapOutputSource;
import dev.drover.tasktracker.localization.LocalizedJob;
import dev.drover.tasktracker.localization.Localizer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A job on this worker: its files, its attempts, and where its map outputs are. It belongs to the
 * event loop.
 */
final class WorkerJob {
  final MapOutputReader locations = new MapOutputReader();

  private final JobDescriptor descriptor;
  private final LocalJob workerFacts;
  private final Workshop workshop;
  private final Localizer localizer;
  private final List<WorkerAttempt> attempts = new ArrayList<>();
  private final Map<Integer, MapOutputSource> mapOutputs = new LinkedHashMap<>();
  private final List<LocalizedJob> outdated = new ArrayList<>();
  private @Nullable Future<?> localizing;
  private long localizations;
  private @Nullable LocalizedJob files;
  private boolean failing;
  private boolean ended;

  WorkerJob(
      JobDescriptor descriptor, LocalJob workerFacts, Workshop workshop, Localizer localizer) {
    this.descriptor = descriptor;
    this.workerFacts = workerFacts;
    this.workshop = workshop;
    this.localizer = localizer;
    workshop.outputs().addJob(id(), descriptor.getShuffleSecret());
  }

  Collection<MapOutputSource> mapOutputs() {
    return mapOutputs.values();
  }

  void add(WorkerAttempt attempt) {
    attempts.add(attempt);
    if (files != null) {
      attempt.start(files, failing);
    } else if (localizing == null) {
      long round = ++localizations;
      localizing = workshop.loop().interruptibly(() -> localize(round));
    }
  }

  void remove(WorkerAttempt attempt, AttemptStatus end) {
    attempts.remove(attempt);
    if (end.getState() != AttemptState.ATTEMPT_KILLED) {
      failing = end.getState() == AttemptState.ATTEMPT_FAILED;
    }
    // A failed disk may have held the job's files, so the next attempt gets them anew.
    if (end.getFailure().getCause() == Failure.Cause.DISK && files != null) {
      outdated.add(files);
      files = null;
    }
    if (attempts.isEmpty()) {
      tidy();
    }
  }

  /** Reducers that are running keep what they have been told. */
  void forgetMapOutputs() {
    mapOutputs.clear();
  }

  void announce(List<MapOutputSource> sources) {
    sources.forEach(source -> mapOutputs.put(source.getLocation().getMap(), source));
    attempts.forEach(attempt -> attempt.announce(sources));
  }

  /** Its files go when its last attempt has. */
  void end(Consumer<WorkerAttempt> stop) {
    ended = true;
    workshop.outputs().removeJob(id()).forEach(workshop.scratch()::deleteLater);
    List.copyOf(attempts).forEach(stop);
    if (attempts.isEmpty()) {
      tidy();
    }
  }

  private void tidy() {
    if (localizing != null) {
      localizing.cancel(true);
      localizing = null;
      localizations++;
    }
    outdated.forEach(old -> old.release().run());
    outdated.clear();
    if (ended) {
      workshop.pool().endJob(id());
      if (files != null) {
        files.release().run();
        files = null;
      }
    }
  }

  /** Runs in the background. */
  private void localize(long round) {
    try {
      LocalizedJob localized = localizer.localize(descriptor);
      workshop.loop().execute(() -> localized(round, localized));
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
    } catch (IOException | RuntimeException e) {
      Failure failure = describe(e);
      workshop.loop().execute(() -> failed(round, failure));
    }
  }

  private void localized(long round, LocalizedJob localized) {
    if (round != localizations) {
      localized.release().run();
      return;
    }
    LocalizedJob complete =
        new LocalizedJob(
            localized.job().toBuilder().mergeFrom(workerFacts).build(),
            localized.logLimitBytes(),
            localized.release());
    localizing = null;
    files = complete;
    List.copyOf(attempts).forEach(attempt -> attempt.start(complete, failing));
  }

  private void failed(long round, Failure failure) {
    if (round == localizations) {
      localizing = null;
      attempts.stream().filter(WorkerAttempt::lacksFiles).toList().forEach(a -> a.fail(failure));
    }
  }

  private static Failure describe(Exception e) {
    return Failure.newBuilder()
        .setCause(Failure.Cause.LOCALIZATION)
        .setSummary("The worker cannot get the job's files: " + Localizer.reason(e))
        .build();
  }

  private String id() {
    return descriptor.getSpec().getJobId();
  }
}
