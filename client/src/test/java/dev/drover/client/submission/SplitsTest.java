package dev.drover.client.submission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.drover.protocol.message.SharedPathProbe;
import dev.drover.protocol.message.Split;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.lib.db.DBInputFormat.DBInputSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.split.JobSplitWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplitsTest {
  private final SharedPaths sharedPaths = new SharedPaths();
  @TempDir Path folder;

  @Test
  void describesSplitsAndMarksThoseThatCannotBeDivided() throws Exception {
    List<Split> splits =
        convert(
            new FileSplit(path("a.gz"), 0, 90, new String[] {"one", "two"}),
            new FileSplit(path("b.txt"), 10, 20, new String[0]),
            new DBInputSplit(0, 5));

    assertThat(splits)
        .extracting(Split::getDescription, Split::getLength, Split::getUnsplittable)
        .containsExactly(
            tuple(path("a.gz") + ":0+90", 90L, true),
            tuple(path("b.txt") + ":10+20", 20L, false),
            tuple(DBInputSplit.class.getName(), 5L, false));
    assertThat(splits.get(0).getHostsList()).containsExactly("one", "two");
  }

  @Test
  void aJobMayHaveNoSplits() throws Exception {
    assertThat(convert()).isEmpty();
  }

  @Test
  void probesOneFileOfEachInputFolderAndAMarkerBesideTheOutput() throws Exception {
    Files.createFile(folder.resolve("a"));
    Files.createFile(folder.resolve("b"));
    convert(new FileSplit(path("a"), 0, 0, null), new FileSplit(path("b"), 0, 0, null));
    sharedPaths.addOutput(path("new/out"), "job_1_1");

    Path marker = folder.resolve(".drover-probe-job_1_1");
    assertThat(sharedPaths.probes())
        .extracting(SharedPathProbe::getPath, SharedPathProbe::getTemporary)
        .containsExactly(tuple(folder + "/a", false), tuple(marker.toString(), true));
    assertThat(marker).exists();
    sharedPaths.removeMarker();
    assertThat(marker).doesNotExist();
  }

  private List<Split> convert(InputSplit... splits) throws Exception {
    JobConf conf = new JobConf();
    conf.setUseNewMapper(true);
    JobSplitWriter.createSplitFiles(path("staging"), conf, FileSystem.getLocal(conf), splits);
    Splits converted =
        Splits.convert(folder.resolve("staging"), new SplitDescriber(conf, sharedPaths));
    List<Split> read = new ArrayList<>();
    try (InputStream in = converted.content().openStream()) {
      for (int i = 0; i < converted.count(); i++) {
        read.add(Split.parseDelimitedFrom(in));
      }
      assertThat(in.read()).isEqualTo(-1);
    }
    return read;
  }

  private org.apache.hadoop.fs.Path path(String name) {
    return new org.apache.hadoop.fs.Path("file:" + folder.resolve(name));
  }
}
