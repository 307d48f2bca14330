`timescale 1 ns / 1 ps
module faulty_core_rom #(parameter Width = 1) (input [2:0] address, output [Width-1:0] q);
    reg [Width-1:0] rom0[0:7];
    initial begin
        $readmemh("./faulty_core_rom.dat", rom0);
    end
    assign q = rom0[address];
endmodule
