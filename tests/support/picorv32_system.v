// PicoRV32 with its default parameters, a memory, and the exported core at 0x60000000.
//
// With AXI_LITE defined, the processor is picorv32_axi, and only an address decoder stands between
// it and the core. Otherwise it is picorv32, whose own handshake needs one flip-flop to be APB.
// It prints the cycles between the fetches of two addresses, +from and +to. The program ends with
// EBREAK, and the RAM is then saved.
`timescale 1ns / 1ps
module system;
  localparam ROM = 32'h10000, RAM = 32'h40000000, WORDS = 8192, MAX_CYCLES = 20_000_000;

  reg clk = 0, rst = 1;
  always #10 clk = !clk;
  always @(posedge clk) rst <= 0;

  wire trap, asks_memory, refused;
  wire [31:0] address, write_data;
  wire [3:0] strobes;
  wire to_core = address[31:28] == 6, to_ram = address[31:28] == 4;

  // The memory. It answers after WAIT_STATES cycles, and its RAM starts cleared.
  reg [31:0] rom[0:WORDS-1], ram[0:WORDS-1];
  reg [3:0] age = 0;
  wire [12:0] index = address[14:2];
  wire [31:0] mask = {{8{strobes[3]}}, {8{strobes[2]}}, {8{strobes[1]}}, {8{strobes[0]}}};
  wire [31:0] memory_data = to_ram ? ram[index] : rom[index];
  wire memory_busy = !rst && (asks_memory || age != 0);
  wire memory_ready = memory_busy && age == `WAIT_STATES;
  integer at;
  initial begin
    for (at = 0; at < WORDS; at = at + 1) ram[at] = 0;
    $readmemh("rom.hex", rom);
  end
  always @(posedge clk) begin
    age <= memory_busy && !memory_ready ? age + 1 : 0;
    if (memory_ready && to_ram) ram[index] <= memory_data & ~mask | write_data & mask;
  end

`ifdef AXI_LITE
  // The processor makes one transaction at a time, and holds the address until the response.
  wire awvalid, wvalid, arvalid, bready, rready;
  wire awready, wready, arready, bvalid, rvalid;
  wire [1:0] bresp, rresp;
  wire [31:0] read_address, core_data;
  wire memory_free = !to_core && age == 0;
  assign asks_memory = !to_core && (awvalid && wvalid || arvalid);
  assign refused = bvalid && bresp != 0 || rvalid && rresp != 0;

  picorv32_axi #(.PROGADDR_RESET(ROM), .STACKADDR(RAM + 4 * WORDS)) cpu (
      .clk(clk), .resetn(!rst), .trap(trap),
      .mem_axi_awvalid(awvalid), .mem_axi_awready(awready || memory_free), .mem_axi_awaddr(address),
      .mem_axi_wvalid(wvalid), .mem_axi_wready(wready || memory_free),
      .mem_axi_wdata(write_data), .mem_axi_wstrb(strobes),
      .mem_axi_bvalid(bvalid || memory_ready && bready), .mem_axi_bready(bready),
      .mem_axi_arvalid(arvalid), .mem_axi_arready(arready || memory_free),
      .mem_axi_araddr(read_address),
      .mem_axi_rvalid(rvalid || memory_ready && rready), .mem_axi_rready(rready),
      .mem_axi_rdata(to_core ? core_data : memory_data));

  coprocessor core (
      .clk(clk), .rst(rst),
      .AWVALID(awvalid && to_core), .AWREADY(awready), .AWADDR(address),
      .WVALID(wvalid && to_core), .WREADY(wready), .WDATA(write_data), .WSTRB(strobes),
      .BVALID(bvalid), .BREADY(bready), .BRESP(bresp),
      .ARVALID(arvalid && to_core), .ARREADY(arready), .ARADDR(read_address),
      .RVALID(rvalid), .RREADY(rready), .RDATA(core_data), .RRESP(rresp));
`else
  wire valid, core_ready;
  wire [31:0] core_data;
  assign asks_memory = valid && !to_core;

  picorv32 #(.PROGADDR_RESET(ROM), .STACKADDR(RAM + 4 * WORDS)) cpu (
      .clk(clk), .resetn(!rst), .trap(trap),
      .mem_valid(valid), .mem_ready(core_ready || memory_ready), .mem_addr(address),
      .mem_wdata(write_data), .mem_wstrb(strobes), .mem_rdata(to_core ? core_data : memory_data));

`ifdef APB
  reg enabled = 0;
  always @(posedge clk) enabled <= !rst && valid && to_core && !core_ready;

  coprocessor core (
      .clk(clk), .rst(rst),
      .PSEL(valid && to_core), .PENABLE(enabled), .PWRITE(strobes != 0), .PADDR(address),
      .PWDATA(write_data), .PREADY(core_ready), .PRDATA(core_data), .PSLVERR(refused));
`else
  assign {core_ready, core_data, refused} = 0;
`endif
`endif

  integer cycle = 0, started = 0, from, to;
  initial
    if (!$value$plusargs("from=%d", from) || !$value$plusargs("to=%d", to))
      $fatal(1, "+from and +to are needed");
  always @(posedge clk) begin
    cycle <= cycle + 1;
    if (!rst && refused) $fatal(1, "the core has refused a transfer");
    if (cycle == MAX_CYCLES) $fatal(1, "the program has not ended");
    if (memory_ready && address == from) started <= cycle;
    if (memory_ready && address == to) $display("cycles=%0d", cycle - started);
    if (!rst && trap) begin
      $writememh("ram.hex", ram);
      $finish;
    end
  end
endmodule
