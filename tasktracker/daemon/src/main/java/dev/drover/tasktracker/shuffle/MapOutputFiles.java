package dev.drover.tasktracker.shuffle;

import com.google.protobuf.ByteString;
import dev.drover.protocol.message.MapOutputId;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The finished map outputs on this worker, and the secret that opens each job's. Thread-safe. */
public final class MapOutputFiles {
  private record JobOutputs(ByteString secret, Map<MapOutputId, Path> files) {}

  private final Map<String, JobOutputs> jobs = new ConcurrentHashMap<>();

  public void addJob(String jobId, ByteString secret) {
    jobs.put(jobId, new JobOutputs(secret, new ConcurrentHashMap<>()));
  }

  /** Returns the job's files, which nobody can fetch any longer. */
  public Collection<Path> removeJob(String jobId) {
    JobOutputs job = jobs.remove(jobId);
    return job == null ? List.of() : job.files().values();
  }

  /** False if the job has been removed. */
  public boolean add(String jobId, int map, int attempt, Path file) {
    JobOutputs job = jobs.get(jobId);
    if (job != null) {
      job.files().put(id(map, attempt), file);
    }
    return job != null;
  }

  public @Nullable Path find(String jobId, int map, int attempt) {
    JobOutputs job = jobs.get(jobId);
    return job == null ? null : job.files().get(id(map, attempt));
  }

  /** Takes the same time wherever the secret differs from the job's. */
  boolean admits(String jobId, ByteString secret) {
    JobOutputs job = jobs.get(jobId);
    return job != null
        && !secret.isEmpty()
        && MessageDigest.isEqual(secret.toByteArray(), job.secret().toByteArray());
  }

  private static MapOutputId id(int map, int attempt) {
    return MapOutputId.newBuilder().setMap(map).setAttempt(attempt).build();
  }
}
