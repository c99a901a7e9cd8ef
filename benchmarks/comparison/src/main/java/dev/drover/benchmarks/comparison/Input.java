package dev.drover.benchmarks.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;

/** Seeded input files. Sizes are at scale 1. */
enum Input {
  TINY(1, 100_000),
  SMALL_FILES(100, 100_000),
  WORDS(4, 64 << 20),
  GZIPPED_WORDS(4, 64 << 20),
  PAIRS(4, 32 << 20),
  THOUSAND_FILES(1000, 40_000),
  URLS(4, 128 << 20),
  LARGE_VALUES(8, 128 << 20),
  SEQUENCE_FILES(4, 100 << 20),
  /** TeraSort's fixed records: ten bytes of key and ninety of value. */
  RECORDS(4, 128_000_000);

  private static final int VOCABULARY = 300_000;
  private static final int RECORD_BYTES = 100;

  private final int files;
  private final long bytesPerFile;

  Input(int files, long bytesPerFile) {
    this.files = files;
    this.bytesPerFile = bytesPerFile;
  }

  void write(FileSystem fileSystem, Path folder, double scale, long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    for (int file = 0; file < files; file++) {
      Path path = new Path(folder, "part-" + file + (this == GZIPPED_WORDS ? ".gz" : ""));
      long size = (long) (bytesPerFile * scale);
      if (this == SEQUENCE_FILES) {
        writeSequenceFile(fileSystem.getConf(), path, size, random);
        continue;
      }
      OutputStream raw = fileSystem.create(path);
      try (OutputStream out =
          new BufferedOutputStream(this == GZIPPED_WORDS ? new GZIPOutputStream(raw) : raw)) {
        for (long left = size; left > 0; ) {
          byte[] record = record(random).getBytes(UTF_8);
          out.write(record);
          left -= record.length;
        }
      }
    }
  }

  private String record(SplittableRandom random) {
    return switch (this) {
      case PAIRS, THOUSAND_FILES ->
          random.nextInt(-500_000, 500_000) + " " + random.nextInt() + "\n";
      case URLS ->
          "https://archive.example.org/collections/2019/public/photographs/high-resolution/"
              + letters(random, 14)
              + "\t"
              + random.nextInt(1000)
              + "\n";
      case LARGE_VALUES ->
          letters(random, 12) + "\t" + letters(random, 100).repeat(random.nextInt(1, 9000)) + "\n";
      case RECORDS -> letters(random, 20).repeat(RECORD_BYTES / 20);
      default -> sentence(random);
    };
  }

  private static void writeSequenceFile(
      Configuration conf, Path path, long size, SplittableRandom random) throws IOException {
    try (SequenceFile.Writer writer =
        SequenceFile.createWriter(
            conf,
            SequenceFile.Writer.file(path),
            SequenceFile.Writer.keyClass(Text.class),
            SequenceFile.Writer.valueClass(Text.class),
            SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE))) {
      while (writer.getLength() < size) {
        writer.append(new Text(letters(random, 16)), new Text(sentence(random)));
      }
    }
  }

  /** Word frequencies fall with rank, roughly as in prose. */
  private static String sentence(SplittableRandom random) {
    StringBuilder line = new StringBuilder();
    for (int left = random.nextInt(3, 22); left > 0; left--) {
      int rank = (int) Math.pow(VOCABULARY, random.nextDouble());
      SplittableRandom spelling = new SplittableRandom(rank);
      int length = 1 + (int) Math.log(rank) / 2 + spelling.nextInt(7);
      line.append(letters(spelling, length)).append(left > 1 ? ' ' : '\n');
    }
    return line.toString();
  }

  private static String letters(SplittableRandom random, int length) {
    char[] letters = new char[length];
    for (int i = 0; i < length; i++) {
      letters[i] = (char) ('a' + random.nextInt(26));
    }
    return new String(letters);
  }
}
