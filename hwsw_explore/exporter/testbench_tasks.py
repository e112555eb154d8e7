"""The parts of the testbench that are the same for every design, in Verilog-2001."""

CLOCK = """\
// The host's own time is `unclocked`, and counts PARTS to a cycle of the core.
reg [63:0] clocked = 0;
reg [127:0] unclocked = 0;
reg ran = 0, saw_done, saw_idle, saw_irq;
reg [15:0] saw_handshake;
reg [BUS_WIDTH-1:0] saw_data;

function [63:0] cycles_of(input [127:0] parts);
  cycles_of = (parts + PARTS - 1) / PARTS;
endfunction

task stop;
  begin
    $finish(0);
    forever #1;  // some simulators go on to the end of the time step
  end
endtask

// Verilog-2001 has no exit status. Icarus takes $fatal in any language, and Verilator $stop.
task abort;
  begin
`ifdef VERILATOR
    $stop;
`else
    $fatal(1);
`endif
    forever #1;
  end
endtask

task fail(input [8*60-1:0] reason);
  begin
    $display("FAIL in cycle %0d: %0s", clocked + cycles_of(unclocked), reason);
    abort;
  end
endtask

// One clock cycle. Inputs change at the falling edge; outputs are taken before the rising one.
task tick(input running);
  begin
    #4;
    saw_done = done;
    saw_idle = idle;
    saw_irq = irq;
    saw_handshake = {handshake};
    saw_data = {read_data};
    if (!rst && saw_idle !== !running) fail("idle is wrong or unknown");
    if (!rst && !running && saw_done !== 0) fail("done is high or unknown between runs");
    #1 clk = 1;
    #5 clk = 0;
    clocked = clocked + 1;
  end
endtask

// The host's own cycles. They count, but the core has nothing to do in them.
task spend(input [127:0] parts);
  unclocked = unclocked + parts;
endtask

// One of those cycles is clocked before a transfer, to see that the core keeps its state.
task pause;
  if (unclocked >= PARTS) begin
    unclocked = unclocked - PARTS;
    tick(0);
  end
endtask

task await_done(input [63:0] scheduled);
  reg [63:0] began;
  begin
    began = clocked;
    tick(1);
    while (saw_done === 0 && clocked - began < 2 * scheduled + 100) tick(1);
    if (saw_done !== 1) fail("done is unknown, or did not come before the timeout");
    ran = 1;
    if (clocked - began != scheduled) begin
      $display("FAIL: a run took %0d cycles, not %0d", clocked - began, scheduled);
      abort;
    end
  end
endtask
"""

WINDOWS = """\
task write(input integer window, input [WIDEST-1:0] value);
  integer chunk;
  begin
    pause;
    for (chunk = 0; chunk * BUS_WIDTH < bits_of(window); chunk = chunk + 1)
      transfer(window, chunk, 1, value[chunk*BUS_WIDTH +: BUS_WIDTH]);
  end
endtask

task read(input integer window, output [WIDEST-1:0] value);
  integer chunk;
  begin
    pause;
    value = 0;
    for (chunk = 0; chunk * BUS_WIDTH < bits_of(window); chunk = chunk + 1) begin
      transfer(window, chunk, 0, 0);
      value[chunk*BUS_WIDTH +: BUS_WIDTH] = saw_data;
    end
    if (^value === 1'bx) fail("read unknown data");
    if (value >> bits_of(window) != 0) fail("read ones beyond the end of a window");
  end
endtask

// The last run's interrupt is pending. It must show only when enabled, and go when cleared.
task check_interrupt;
  if (ran) begin
    if (saw_irq !== 0) fail("irq is high or unknown before it is enabled");
    write(W_interrupt_enable, 1);
    tick(0);
    if (saw_irq !== 1) fail("the interrupt did not come");
    write(W_interrupt_pending, 1);
    tick(0);
    if (saw_irq !== 0) fail("the interrupt did not clear");
  end
endtask

task check(input [8*16-1:0] what, input [WIDEST-1:0] found, input [WIDEST-1:0] expected);
  if (found !== expected) begin
    $display("FAIL: %0s is %0h, not %0h", what, found, expected);
    abort;
  end
endtask
"""

BINARY_ROUTINES = """\
function [M-1:0] add(input [M-1:0] a, input [M-1:0] b);
  add = a ^ b;
endfunction

function [M-1:0] mul(input [M-1:0] a, input [M-1:0] b);
  integer i;
  begin
    mul = 0;
    for (i = M - 1; i >= 0; i = i - 1)
      mul = mul << 1 ^ (mul[M-1] ? MODULUS[M-1:0] : 0) ^ (b[i] ? a : 0);
  end
endfunction

function [M-1:0] sqr(input [M-1:0] a);
  sqr = mul(a, a);
endfunction
"""

# A host that has a core leaves every product in a prime field to it.
PRIME_ROUTINES = """\
function [M-1:0] reduce(input [M:0] a);
  reduce = a >= MODULUS ? a - MODULUS : a;
endfunction

function [M-1:0] add(input [M-1:0] a, input [M-1:0] b);
  add = reduce({1'b0, a} + b);
endfunction

function [M-1:0] sub(input [M-1:0] a, input [M-1:0] b);
  sub = a < b ? a - b + MODULUS : a - b;
endfunction
"""

COPY_ROUTINE = """\
function [M-1:0] copy(input [M-1:0] a);
  copy = a;
endfunction
"""

ORDER_ROUTINES = """\
// Montgomery's product modulo the order. Only b may be above the order.
function [V-1:0] order_mul(input [V-1:0] a, input [{radix_bits}-1:0] b);
  reg [V+1:0] total;
  integer i;
  begin
    total = 0;
    for (i = 0; i < {radix_bits}; i = i + 1) begin
      if (b[i]) total = total + a;
      total = (total + (total[0] ? ORDER : 0)) >> 1;
    end
    order_mul = total >= ORDER ? total - ORDER : total;
  end
endfunction

function [V-1:0] order_mac(input [V-1:0] a, input [V-1:0] b, input [V-1:0] c);
  reg [V:0] total;
  begin
    total = order_mul(a, b) + c;
    order_mac = total >= ORDER ? total - ORDER : total;
  end
endfunction

function [V-1:0] integer_xor(input [V-1:0] a, input [V-1:0] b);
  integer_xor = a ^ b;
endfunction

function [V-1:0] integer_is_zero(input [V-1:0] a);
  integer_is_zero = a == 0;
endfunction
"""
