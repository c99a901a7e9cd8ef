package dev.drover.benchmarks.jobs;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.jspecify.annotations.Nullable;

/** Sorts pairs by a key class without a raw comparator, whose order is not that of its bytes. */
final class CompositeKeySort {
  private CompositeKeySort() {}

  static void configure(Job job) {
    job.setMapperClass(PairMapper.class);
    job.setOutputKeyClass(NameAndScore.class);
    job.setOutputValueClass(NullWritable.class);
  }

  /** By name, then from the highest score down. */
  static final class NameAndScore implements WritableComparable<NameAndScore> {
    private String name = "";
    private int score;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(name);
      out.writeInt(score);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      name = in.readUTF();
      score = in.readInt();
    }

    @Override
    public int compareTo(NameAndScore other) {
      int byName = name.compareTo(other.name);
      return byName != 0 ? byName : Integer.compare(other.score, score);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof NameAndScore that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }

    @Override
    public String toString() {
      return name + ' ' + score;
    }
  }

  static final class PairMapper extends Mapper<LongWritable, Text, NameAndScore, NullWritable> {
    private final NameAndScore key = new NameAndScore();

    @Override
    protected void map(LongWritable offset, Text value, Context context)
        throws IOException, InterruptedException {
      String line = value.toString();
      int space = line.indexOf(' ');
      key.name = line.substring(0, space);
      key.score = Integer.parseInt(line.substring(space + 1));
      context.write(key, NullWritable.get());
    }
  }
}
