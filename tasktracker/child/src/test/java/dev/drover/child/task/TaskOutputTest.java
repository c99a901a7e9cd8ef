package dev.drover.child.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.message.TaskKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskOutputTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void textFilesHaveTheBytesOfHadoopsOwnWriter(boolean compressed) throws Exception {
    try (TestAttempts job = new TestAttempts(Text.class, Text.class, 1, 1)) {
      job.conf.setBoolean(FileOutputFormat.COMPRESS, compressed);
      job.conf.set(FileOutputFormat.COMPRESS_CODEC, Lz4Codec.class.getName());
      Attempt attempt = job.attempt(TaskKind.REDUCE, 0, new TextOutputFormat<>());
      job.conf.set(FileOutputFormat.OUTDIR, folder.resolve("hadoop").toUri().toString());
      write(attempt, new TextOutputFormat<>().getRecordWriter(attempt.context()));
      job.conf.set(FileOutputFormat.OUTDIR, folder.resolve("drover").toUri().toString());
      write(attempt, new TaskOutput(attempt, TaskCounter.REDUCE_OUTPUT_RECORDS));
      assertThat(partFile("drover")).isNotEmptyFile().hasSameBinaryContentAs(partFile("hadoop"));
    }
  }

  @Test
  void countsRecordsFromManyThreads() throws Exception {
    try (TestAttempts job = new TestAttempts(Text.class, Text.class, 1, 0)) {
      Attempt attempt = job.map(0);
      TaskOutput output = new TaskOutput(attempt, TaskCounter.MAP_OUTPUT_RECORDS);
      IntStream.range(0, 2_000_000).parallel().forEach(i -> writeUnchecked(output));
      assertThat(attempt.reporter().tally(TaskCounter.MAP_OUTPUT_RECORDS).getValue())
          .isEqualTo(2_000_000);
    }
  }

  private static void writeUnchecked(TaskOutput output) {
    try {
      output.write("key", "value");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(Attempt attempt, RecordWriter<Object, Object> writer) throws Exception {
    for (int i = 0; i < 40_000; i++) {
      writer.write(new Text("key " + i), i == 20_000 ? "v".repeat(100_000) : Integer.valueOf(i));
    }
    writer.close(attempt.context());
  }

  private Path partFile(String output) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve(output))) {
      return files.filter(f -> f.getFileName().toString().startsWith("part-")).findAny().get();
    }
  }
}
