package dev.drover.client.submission;

import dev.drover.client.connection.ClusterException;
import dev.drover.protocol.message.SharedPathProbe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files by which workers on other machines prove that they share a job's local paths. */
final class SharedPaths {
  /** Every task checks each probe, so a job with many input folders samples them. */
  private static final int MAX_INPUT_FOLDERS = 16;

  private final Map<String, SharedPathProbe> probes = new LinkedHashMap<>();
  private @Nullable Path marker;

  void addInput(org.apache.hadoop.fs.Path input) throws IOException {
    if (LocalPaths.isLocal(input) && probes.size() < MAX_INPUT_FOLDERS) {
      Path file = LocalPaths.of(input);
      String folder = String.valueOf(file.getParent());
      if (!probes.containsKey(folder) && Files.isRegularFile(file)) {
        probes.put(folder, probe(file, input).build());
      }
    }
  }

  /** Leaves a marker beside the output, which itself must not exist yet. */
  void addOutput(org.apache.hadoop.fs.Path output, String jobId) throws IOException {
    if (!LocalPaths.isLocal(output)) {
      return;
    }
    Path folder = LocalPaths.of(output);
    while (folder.getParent() != null && !Files.isDirectory(folder)) {
      folder = folder.getParent();
    }
    try {
      Path file = Files.writeString(folder.resolve(".drover-probe-" + jobId), jobId);
      marker = file;
      probes.put(file.toString(), probe(file, output).setTemporary(true).build());
    } catch (IOException e) {
      throw new ClusterException(
          "Cannot write to %s, where the output %s belongs (%s). Choose another output folder."
              .formatted(folder, output, e));
    }
  }

  List<SharedPathProbe> probes() {
    return List.copyOf(probes.values());
  }

  void removeMarker() throws IOException {
    if (marker != null) {
      Files.deleteIfExists(marker);
    }
  }

  private static SharedPathProbe.Builder probe(Path file, org.apache.hadoop.fs.Path standsFor)
      throws IOException {
    return SharedPathProbe.newBuilder()
        .setPath(file.toString())
        .setSize(Files.size(file))
        .setModificationTime(Files.getLastModifiedTime(file).toMillis())
        .setStandsFor(standsFor.toString());
  }
}
