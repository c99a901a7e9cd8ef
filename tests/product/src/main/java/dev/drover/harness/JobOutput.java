package dev.drover.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Reads the visible files of a job's output folder, given as any kind of path or URI, on local disk
 * or HDFS.
 */
public final class JobOutput {
  private JobOutput() {}

  /** The lines of all files, in the order of the files' names. */
  public static List<String> lines(Object folder) throws IOException {
    return bytes(folder).values().stream()
        .flatMap(content -> new String(content, UTF_8).lines())
        .toList();
  }

  /** Each file's content by its relative name, one character for each byte. */
  public static SortedMap<String, String> files(Object folder) throws IOException {
    SortedMap<String, String> files = new TreeMap<>();
    bytes(folder).forEach((name, content) -> files.put(name, new String(content, ISO_8859_1)));
    return files;
  }

  private static SortedMap<String, byte[]> bytes(Object folder) throws IOException {
    Path path = new Path(folder.toString());
    SortedMap<String, byte[]> files = new TreeMap<>();
    collect(path.getFileSystem(new Configuration()), path, "", files);
    return files;
  }

  private static void collect(
      FileSystem fileSystem, Path folder, String prefix, Map<String, byte[]> files)
      throws IOException {
    for (FileStatus status : fileSystem.listStatus(folder)) {
      String name = status.getPath().getName();
      if (name.startsWith("_") || name.startsWith(".")) {
        continue;
      }
      if (status.isDirectory()) {
        collect(fileSystem, status.getPath(), prefix + name + "/", files);
      } else {
        try (InputStream in = fileSystem.open(status.getPath())) {
          files.put(prefix + name, in.readAllBytes());
        }
      }
    }
  }
}
