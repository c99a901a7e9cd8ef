package dev.drover.benchmarks.comparison;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;

/** Sums up a job's output: which records each file holds, in whatever order. */
final class OutputDigest {
  private OutputDigest() {}

  static long of(FileSystem fileSystem, Path folder, boolean sequenceFiles) throws IOException {
    long digest = 0;
    for (FileStatus part : fileSystem.globStatus(new Path(folder, "part-*"))) {
      Path file = part.getPath();
      // Which map gets which split depends on the order in which a local folder is listed.
      long weight = file.getName().startsWith("part-m-") ? 1 : file.getName().hashCode() | 1;
      digest += weight * (sequenceFiles ? ofPairs(fileSystem, file) : ofLines(fileSystem, file));
    }
    return digest;
  }

  private static long ofLines(FileSystem fileSystem, Path file) throws IOException {
    long sum = 0;
    try (InputStream in = fileSystem.open(file)) {
      LineReader lines = new LineReader(in);
      for (Text line = new Text(); lines.readLine(line) > 0; ) {
        sum += checksum(line);
      }
    }
    return sum;
  }

  private static long ofPairs(FileSystem fileSystem, Path file) throws IOException {
    long sum = 0;
    try (SequenceFile.Reader reader =
        new SequenceFile.Reader(fileSystem.getConf(), SequenceFile.Reader.file(file))) {
      for (Text key = new Text(), value = new Text(); reader.next(key, value); ) {
        sum += checksum(key) * checksum(value);
      }
    }
    return sum;
  }

  private static long checksum(Text text) {
    CRC32C checksum = new CRC32C();
    checksum.update(text.getBytes(), 0, text.getLength());
    return checksum.getValue() + 1;
  }
}
