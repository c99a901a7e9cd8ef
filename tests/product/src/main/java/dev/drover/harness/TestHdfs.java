package dev.drover.harness;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.jspecify.annotations.Nullable;

/** One HDFS on loopback for all tests of this JVM, started on first use. */
public final class TestHdfs {
  private static @Nullable TestHdfs shared;

  private final FileSystem fileSystem;

  private TestHdfs() throws IOException {
    File folder = Files.createTempDirectory("drover-test-hdfs").toFile();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtil.fullyDelete(folder, true)));
    Configuration configuration = new Configuration();
    configuration.setLong("dfs.namenode.fs-limits.min-block-size", 0);
    MiniDFSCluster cluster = new MiniDFSCluster.Builder(configuration, folder).build();
    // Not the cached instance, which any test may close.
    fileSystem = FileSystem.newInstance(cluster.getURI(), configuration);
  }

  public static synchronized TestHdfs shared() throws IOException {
    if (shared == null) {
      shared = new TestHdfs();
    }
    return shared;
  }

  public URI uri() {
    return fileSystem.getUri();
  }

  public FileSystem fileSystem() {
    return fileSystem;
  }

  /** A new, empty folder, with scheme and authority. */
  public Path newFolder() throws IOException {
    Path folder = fileSystem.makeQualified(new Path("/test/" + UUID.randomUUID()));
    fileSystem.mkdirs(folder);
    return folder;
  }

  /** Copies a local file or folder into a new folder, and returns the copy. */
  public Path upload(java.nio.file.Path local) throws IOException {
    Path copy = new Path(newFolder(), local.getFileName().toString());
    fileSystem.copyFromLocalFile(new Path(local.toUri()), copy);
    return copy;
  }
}
