package dev.drover.product.operations;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** A NameNode and a DataNode that other machines can reach. They end with standard input. */
public final class NetworkHdfs {
  static final String READY = "HDFS is ready";

  private NetworkHdfs() {}

  /** Takes the file system's URI and a folder for its data. */
  public static void main(String[] arguments) throws IOException {
    String anyPort = URI.create(arguments[0]).getHost() + ":0";
    Configuration configuration = new HdfsConfiguration();
    configuration.set("fs.defaultFS", arguments[0]);
    configuration.set("hadoop.tmp.dir", arguments[1]);
    configuration.set("dfs.datanode.hostname", URI.create(arguments[0]).getHost());
    configuration.set("dfs.datanode.address", anyPort);
    configuration.set("dfs.namenode.fs-limits.min-block-size", "0");
    configuration.setBoolean("dfs.permissions.enabled", false);
    configuration.setBoolean("dfs.namenode.datanode.registration.ip-hostname-check", false);
    DefaultMetricsSystem.setMiniClusterMode(true);
    NameNode.format(configuration);
    new NameNode(configuration);
    DataNode dataNode = DataNode.createDataNode(new String[0], configuration);
    await().forever().until(dataNode::isDatanodeFullyStarted);
    System.out.println(READY);
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }
}
