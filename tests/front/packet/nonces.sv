// Counted nonces never repeat: for any input, with resets anywhere, and whatever the RAMs give.
//
// It watches each packet as the admission hands it on. The registers that test_nonce_proof.py names are ports here.
module nonces (
    input wire clock,
    input wire reset_n,
    input wire [255:0] key,
    input wire key_valid,
    input wire [255:0] descriptor,
    input wire descriptor_valid
);
    localparam OK = 1, AEAD = 0;

    wire has_ticket, decrypt, counts, given_nonces, spent;
    wire [3:0] verdict, variant;
    wire [63:0] count, unused;
    ascon_packet core (
        .ap_clk(clock), .ap_rst_n(reset_n), .s_key_TDATA(key), .s_key_TVALID(key_valid),
        .s_descriptor_TDATA(descriptor), .s_descriptor_TVALID(descriptor_valid),
        .control_admission_ticket_valid(has_ticket), .control_admission_ticket_verdict(verdict),
        .control_admission_ticket_request_decrypt(decrypt), .control_admission_ticket_request_variant(variant),
        .data_admission_rights_counts(counts), .data_admission_rights_given_nonces(given_nonces),
        .data_admission_label_nonce_0(count),
        .data_admission_counter_unused(unused), .data_admission_counter_spent(spent)
    );

    // Every encryption that is allowed, unless its key asked for the descriptor's nonce by name.
    reg had_ticket = 0, callers_nonce = 0;
    always @(posedge clock) {had_ticket, callers_nonce} <= {has_ticket, given_nonces && !counts};
    wire counted = has_ticket && !had_ticket && verdict == OK && variant == AEAD && !decrypt && !callers_nonce;

    // No reset reaches these.
    reg any = 0;
    reg [63:0] latest = 0;
    always @(posedge clock) if (counted) {any, latest} <= {1'b1, count};

    wire rises = !counted || count > latest;
    wire counter_is_ahead = spent || unused > latest;  // Why it holds, which the induction has to be told.
    always @* assert (!any || rises && (counter_is_ahead || `PROMISE_ONLY));
endmodule
