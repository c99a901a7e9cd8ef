package dev.drover.tasktracker.logs;

import com.google.protobuf.ByteString;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.LogStream;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.tasktracker.storage.Folders;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The logs of a worker's attempts, kept as JOB/ATTEMPT/{syslog,stdout,stderr}. */
public final class AttemptLogs {
  /** The least that a job counts for, so that the limit on size bounds folders and memory too. */
  static final long SMALLEST_JOB_BYTES = 64 << 10;

  private static final int MAX_CHUNK_BYTES = 1 << 20;
  private static final int TAIL_BYTES = 16 << 10;

  private static final Logger LOG = LoggerFactory.getLogger(AttemptLogs.class);
  private static final List<LogStream> STREAMS =
      List.of(LogStream.SYSLOG, LogStream.STDOUT, LogStream.STDERR);

  private record JobLogs(String jobId, long modified, long size) {}

  private final Path root;
  private final Map<String, JobLogs> finishedJobs = new HashMap<>();

  public AttemptLogs(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  /** Exists only once the attempt has logged something. */
  public Path folder(AttemptId id) {
    return root.resolve(id.getJobId()).resolve(AttemptNames.format(id));
  }

  /** Adds as much as fits under the limit. A log that cannot be written must not stop a task. */
  public void append(AttemptId id, LogStream stream, byte[] data, int length, long limit) {
    File file = file(id, stream).toFile();
    int fitting = (int) Math.min(length, limit - file.length());
    if (fitting <= 0) {
      return;
    }
    try {
      Files.createDirectories(folder(id));
      try (OutputStream out = new FileOutputStream(file, true)) {
        out.write(data, 0, fitting);
      }
    } catch (IOException e) {
      LOG.debug("Cannot write {}", file, e);
    }
  }

  /** A log that was never written reads as empty. */
  public LogChunk read(LogRequest request, boolean finished) throws IOException {
    Path file = Folders.inside(root, file(request.getAttempt(), request.getStream()).toString());
    LogChunk.Builder chunk =
        LogChunk.newBuilder().setStream(request.getStream()).setFinished(finished);
    if (!Files.exists(file)) {
      return chunk.build();
    }
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      long size = in.length();
      long asked = request.getOffset();
      long offset = asked < 0 ? Math.max(0, size + asked) : Math.min(asked, size);
      int wanted = request.getMaxBytes() > 0 ? request.getMaxBytes() : MAX_CHUNK_BYTES;
      byte[] data = new byte[(int) Math.min(Math.min(wanted, MAX_CHUNK_BYTES), size - offset)];
      in.seek(offset);
      in.readFully(data);
      return chunk.setOffset(offset).setTotalSize(size).setData(ByteString.copyFrom(data)).build();
    }
  }

  /** The ends of those logs of an ended attempt that hold anything. */
  public List<LogChunk> tails(AttemptId id) {
    List<LogChunk> tails = new ArrayList<>();
    for (LogStream stream : STREAMS) {
      try {
        LogRequest.Builder request = LogRequest.newBuilder().setAttempt(id).setStream(stream);
        LogChunk tail = read(request.setOffset(-TAIL_BYTES).build(), true);
        if (tail.getTotalSize() > 0) {
          tails.add(tail);
        }
      } catch (IOException e) {
        LOG.warn("Cannot read {}: {}", file(id, stream), e.toString());
      }
    }
    return tails;
  }

  /** Deletes finished jobs' logs that are too old, or too many; says how many bytes remain. */
  public synchronized long expire(Set<String> runningJobs, Instant oldest, long maxBytes) {
    List<JobLogs> newestFirst =
        Folders.list(root).stream()
            .map(folder -> String.valueOf(folder.getFileName()))
            .filter(jobId -> !runningJobs.contains(jobId))
            .map(this::measure)
            .sorted(Comparator.comparingLong(JobLogs::modified).reversed())
            .toList();
    finishedJobs.clear();
    long counted = 0;
    long kept = 0;
    for (JobLogs job : newestFirst) {
      long cost = Math.max(job.size(), SMALLEST_JOB_BYTES);
      if (counted + cost > maxBytes || job.modified() < oldest.toEpochMilli()) {
        Folders.delete(root.resolve(job.jobId()));
      } else {
        counted += cost;
        kept += job.size();
        finishedJobs.put(job.jobId(), job);
      }
    }
    return kept;
  }

  /** A finished job's folder is walked once, not at every round. */
  private JobLogs measure(String jobId) {
    Path folder = root.resolve(jobId);
    long modified = folder.toFile().lastModified();
    JobLogs known = finishedJobs.get(jobId);
    if (known != null && known.modified() == modified) {
      return known;
    }
    try {
      return new JobLogs(jobId, modified, Folders.size(folder));
    } catch (IOException e) {
      LOG.warn("Cannot measure {}: {}", folder, e.toString());
      return new JobLogs(jobId, modified, 0);
    }
  }

  private Path file(AttemptId id, LogStream stream) {
    return folder(id).resolve(stream.name().toLowerCase(Locale.ROOT));
  }
}
