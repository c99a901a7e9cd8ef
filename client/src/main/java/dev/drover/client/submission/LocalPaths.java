package dev.drover.client.submission;

import org.apache.hadoop.fs.Path;

/** Hadoop's qualified paths that lie on this machine. */
final class LocalPaths {
  private LocalPaths() {}

  static boolean isLocal(Path path) {
    return "file".equals(path.toUri().getScheme());
  }

  static java.nio.file.Path of(Path path) {
    return java.nio.file.Path.of(path.toUri().getPath());
  }
}
