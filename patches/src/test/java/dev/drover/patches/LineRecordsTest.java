package dev.drover.patches;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.bzip2.CBZip2OutputStream;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file's records must not depend on where its splits fall or its reads end. */
class LineRecordsTest {
  /** Stands for Hadoop's default: LF, CR or CRLF. */
  private static final String LINE_ENDS = "";

  private record Line(long offset, String text) {}

  @TempDir Path folder;
  private final JobConf conf = new JobConf(false);

  @Test
  void delimiterWhoseFirstBytesRepeatIsFoundAtEverySplitSize() throws IOException {
    Path file = Files.writeString(folder.resolve("in"), "1xxxy2xxy3");
    for (int size = 1; size <= 10; size++) {
      assertThat(read(file, "xxy", size, true)).map(Line::text).containsExactly("1x", "2", "3");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {LINE_ENDS, "x", "xx", "xy", "xxy", "xyx", "xxx", "xyxy", "xxyxx", "\r\n"})
  void recordsMatchAPlainSearchAtEverySplitSize(String delimiter) throws IOException {
    Random random = new Random(delimiter.hashCode());
    for (int round = 0; round < 24; round++) {
      String content = content(random, delimiter, 1 + random.nextInt(28));
      Path file = Files.writeString(folder.resolve("in"), content, ISO_8859_1);
      int limit = round % 3 == 0 ? 4 + random.nextInt(6) : Integer.MAX_VALUE;
      conf.setInt(LineRecordReader.MAX_LINE_LENGTH, limit);
      conf.setInt("io.file.buffer.size", round % 4 == 0 ? 64 : 1 + random.nextInt(5));
      for (int size = 1; size <= content.length(); size++) {
        List<Line> expected = expected(content, delimiter, limit);
        boolean newApi = random.nextBoolean();
        // Hadoop's new API gives a line the offset of any skipped line just before it.
        Function<Line, Object> compared =
            newApi && limit < Integer.MAX_VALUE ? Line::text : line -> line;
        assertThat(read(file, delimiter, size, newApi))
            .as("round %d, splits of %d", round, size)
            .map(compared)
            .isEqualTo(expected.stream().map(compared).toList());
      }
    }
  }

  @Test
  void aLineBelongsToTheSplitThatItStartsInOrAtTheEndOf() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 20; round++) {
      String content = content(random, LINE_ENDS, 40);
      Path file = Files.writeString(folder.resolve("in"), content, ISO_8859_1);
      for (int end = 1; end < content.length(); end++) {
        int border = end;
        assertThat(readSplit(file, LINE_ENDS, 0, end, true))
            .isEqualTo(
                expected(content, LINE_ENDS, Integer.MAX_VALUE).stream()
                    .filter(line -> line.offset() <= border)
                    .toList());
      }
    }
  }

  /** Each piece becomes a bzip2 stream of its own, which puts a block border every few bytes. */
  @ParameterizedTest
  @ValueSource(strings = {LINE_ENDS, "xx", "xxy", "xyx", "xxyxx"})
  void bzip2RecordsDoNotDependOnBlocksOrSplits(String delimiter) throws IOException {
    Random random = new Random(delimiter.hashCode());
    for (int round = 0; round < 4; round++) {
      String content = content(random, delimiter, 36);
      Path file = folder.resolve("in.bz2");
      try (OutputStream out = Files.newOutputStream(file)) {
        for (int start = 0, end; start < content.length(); start = end) {
          end = Math.min(content.length(), start + 1 + random.nextInt(6));
          BZip2Codec.writeHeader(out);
          CBZip2OutputStream block = new CBZip2OutputStream(out, 1);
          block.write(content.substring(start, end).getBytes(ISO_8859_1));
          block.finish();
        }
      }
      conf.setInt("io.file.buffer.size", 1 + random.nextInt(8));
      for (int size : new int[] {23, 40, 67, 130, 1000}) {
        assertThat(read(file, delimiter, size, random.nextBoolean()))
            .as("round %d, splits of %d", round, size)
            .map(Line::text)
            .isEqualTo(texts(content, delimiter));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {LINE_ENDS, "xxy", "xyxy"})
  void gzipRecordsDoNotDependOnTheBuffer(String delimiter) throws IOException {
    String content = content(new Random(2), delimiter, 500);
    Path file = folder.resolve("in.gz");
    GzipCodec codec = new GzipCodec();
    codec.setConf(new Configuration(false));
    try (OutputStream out = codec.createOutputStream(Files.newOutputStream(file))) {
      out.write(content.getBytes(ISO_8859_1));
    }
    for (int buffer = 1; buffer < 20; buffer++) {
      conf.setInt("io.file.buffer.size", buffer);
      assertThat(read(file, delimiter, 10_000, buffer % 2 == 0))
          .map(Line::text)
          .isEqualTo(texts(content, delimiter));
    }
  }

  /** Made of the delimiter's own letters, with bytes that differ from CR and LF by one bit. */
  private static String content(Random random, String delimiter, int length) {
    String letters = delimiter.isEmpty() ? "\r\n\u008a\u008d\u000b\fab" : delimiter + "y1";
    StringBuilder content = new StringBuilder();
    while (content.length() < length) {
      content.append(
          random.nextInt(8) == 0 ? delimiter : letters.charAt(random.nextInt(letters.length())));
    }
    return content.toString();
  }

  private static List<String> texts(String content, String delimiter) {
    return expected(content, delimiter, Integer.MAX_VALUE).stream().map(Line::text).toList();
  }

  private static List<Line> expected(String content, String delimiter, int limit) {
    Matcher ends =
        Pattern.compile(delimiter.isEmpty() ? "\r\n|\r|\n" : Pattern.quote(delimiter))
            .matcher(content);
    List<Line> lines = new ArrayList<>();
    for (int start = 0, next; start < content.length(); start = next) {
      boolean found = ends.find(start);
      next = found ? ends.end() : content.length();
      if (next - start < limit) {
        lines.add(new Line(start, content.substring(start, found ? ends.start() : next)));
      }
    }
    return lines;
  }

  private List<Line> read(Path file, String delimiter, int splitSize, boolean newApi)
      throws IOException {
    List<Line> lines = new ArrayList<>();
    long size = Files.size(file);
    for (long start = 0; start < size; start += splitSize) {
      lines.addAll(readSplit(file, delimiter, start, Math.min(splitSize, size - start), newApi));
    }
    return lines;
  }

  private List<Line> readSplit(Path file, String delimiter, long start, long length, boolean newApi)
      throws IOException {
    var path = new org.apache.hadoop.fs.Path(file.toUri());
    byte[] bytes = delimiter.isEmpty() ? null : delimiter.getBytes(ISO_8859_1);
    List<Line> lines = new ArrayList<>();
    if (newApi) {
      try (LineRecordReader reader = new LineRecordReader(bytes)) {
        reader.initialize(
            new org.apache.hadoop.mapreduce.lib.input.FileSplit(path, start, length, null),
            new TaskAttemptContextImpl(conf, new TaskAttemptID()));
        while (reader.nextKeyValue()) {
          lines.add(line(reader.getCurrentKey(), reader.getCurrentValue()));
        }
      }
      return lines;
    }
    FileSplit split = new FileSplit(path, start, length, new String[0]);
    try (var reader = new org.apache.hadoop.mapred.LineRecordReader(conf, split, bytes)) {
      LongWritable offset = new LongWritable();
      for (Text text = new Text(); reader.next(offset, text); ) {
        lines.add(line(offset, text));
      }
    }
    return lines;
  }

  private static Line line(LongWritable offset, Text text) {
    return new Line(offset.get(), new String(text.copyBytes(), ISO_8859_1));
  }
}
