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

/** Sums up a job's output: which records each file holds, and the order of their keys. */
final class OutputDigest {
  private long keyOrder;
  private long records;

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
    OutputDigest digest = new OutputDigest();
    try (InputStream in = fileSystem.open(file)) {
      LineReader lines = new LineReader(in);
      for (Text line = new Text(); lines.readLine(line) > 0; ) {
        int tab = line.find("\t");
        digest.add(checksum(line, tab < 0 ? line.getLength() : tab), line);
      }
    }
    return digest.value();
  }

  private static long ofPairs(FileSystem fileSystem, Path file) throws IOException {
    OutputDigest digest = new OutputDigest();
    try (SequenceFile.Reader reader =
        new SequenceFile.Reader(fileSystem.getConf(), SequenceFile.Reader.file(file))) {
      for (Text key = new Text(), value = new Text(); reader.next(key, value); ) {
        digest.add(checksum(key, key.getLength()), value);
      }
    }
    return digest.value();
  }

  /** Values under one key may come in any order. */
  private void add(long key, Text value) {
    keyOrder = keyOrder * 31 + key;
    records += key * checksum(value, value.getLength());
  }

  private long value() {
    return keyOrder ^ records;
  }

  private static long checksum(Text text, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(text.getBytes(), 0, length);
    return checksum.getValue() + 1;
  }
}
