package dev.drover.product.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.JobJar;
import dev.drover.harness.Product;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Apache's word count runs in children of Drover's workers, and on Drover's engine. */
class TaskProcessIT {
  @Test
  void tasksRunInChildrenOfTheWorkers(@TempDir Path folder) throws IOException {
    TestCluster cluster = TestCluster.shared();
    Path notes = Files.createDirectory(folder.resolve("notes"));

    // The unchanged job, watched through its input and output formats.
    cluster
        .drover(
            "jar",
            Product.apacheExamplesJar(),
            "wordcount",
            List.of("-libjars", JobJar.of(Witness.class)),
            "-Dmapreduce.job.inputformat.class=" + WatchedInput.class.getName(),
            "-Dmapreduce.job.outputformat.class=" + WatchedOutput.class.getName(),
            "-Dnotes=" + notes,
            Product.exampleData("text"),
            folder.resolve("out"))
        .requireSuccess();

    List<String> workers =
        cluster.workers().stream().map(worker -> "parent " + worker.pid()).toList();
    try (Stream<Path> files = Files.list(notes)) {
      assertThat(files)
          .hasSizeGreaterThanOrEqualTo(3)
          .allSatisfy(
              note ->
                  assertThat(Files.readAllLines(note))
                      .containsAnyElementsOf(workers)
                      .anyMatch(frame -> frame.matches("dev.drover.child.*(Map|Reduce)Runner"))
                      .noneMatch(
                          frame ->
                              frame.matches(
                                  "org.apache.hadoop.mapred.(MapTask|ReduceTask|LocalJobRunner).*")));
    }
  }

  /** Notes the task's parent process and the classes on its stack. */
  static final class Witness {
    static void note(TaskAttemptContext context) throws IOException {
      List<String> lines = new ArrayList<>();
      lines.add("parent " + ProcessHandle.current().parent().orElseThrow().pid());
      StackWalker.getInstance().forEach(frame -> lines.add(frame.getClassName()));
      Files.write(
          Path.of(context.getConfiguration().get("notes"), context.getTaskAttemptID().toString()),
          lines);
    }

    private Witness() {}
  }

  static final class WatchedInput extends TextInputFormat {
    @Override
    public RecordReader<LongWritable, Text> createRecordReader(
        InputSplit split, TaskAttemptContext context) {
      try {
        Witness.note(context);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return super.createRecordReader(split, context);
    }
  }

  static final class WatchedOutput extends TextOutputFormat<Object, Object> {
    @Override
    public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext context)
        throws IOException, InterruptedException {
      Witness.note(context);
      return super.getRecordWriter(context);
    }
  }
}
