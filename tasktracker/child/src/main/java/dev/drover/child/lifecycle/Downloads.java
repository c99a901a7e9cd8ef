package dev.drover.child.lifecycle;

import dev.drover.child.environment.Workplace;
import dev.drover.protocol.message.Download;
import dev.drover.protocol.message.DownloadResult;
import dev.drover.protocol.message.RemoteFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Copies cache files from a Hadoop file system to the worker's disk. */
final class Downloads {
  private Downloads() {}

  static DownloadResult copy(Download order, Workplace workplace) {
    RemoteFile source = order.getSource();
    try {
      Configuration conf = workplace.prepare(order);
      Path path = new Path(URI.create(source.getUri()));
      FileSystem files = path.getFileSystem(conf);
      FileStatus status = files.getFileStatus(path);
      if (status.getModificationTime() != source.getModificationTime()) {
        throw new IOException("It has changed since the job was submitted. Submit the job again.");
      }
      copy(files, status, java.nio.file.Path.of(order.getDestination()));
      return DownloadResult.getDefaultInstance();
    } catch (IOException | RuntimeException e) {
      return DownloadResult.newBuilder().setError(Failures.summary(e)).build();
    }
  }

  private static void copy(FileSystem files, FileStatus source, java.nio.file.Path destination)
      throws IOException {
    if (source.isDirectory()) {
      Files.createDirectory(destination);
      for (FileStatus member : files.listStatus(source.getPath())) {
        copy(files, member, destination.resolve(member.getPath().getName()));
      }
    } else {
      try (InputStream in = files.open(source.getPath())) {
        Files.copy(in, destination);
      }
    }
  }
}
