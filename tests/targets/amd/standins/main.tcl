# Plays the program named by the first argument. A command or option that is not declared here is an error.
set argv [lassign $argv program]
set standins [file dirname [file normalize [info script]]]
set release 2024.1

proc knob {name default} {
    expr {[info exists ::env(STANDIN_$name)] ? $::env(STANDIN_$name) : $default}
}

proc fault {name} {
    expr {[knob FAULT ""] eq $name}
}

proc put {path text {translation lf}} {
    file mkdir [file dirname $path]
    set file [open $path w]
    fconfigure $file -translation $translation
    puts -nonewline $file $text
    close $file
}

proc contents {path} {
    set file [open $path]
    set text [read $file]
    close $file
    return $text
}

proc require_file {path} {
    if {![file exists $path]} {error "$path does not exist"}
}

proc record {words} {
    set file [open calls.log a]
    puts $file [join [lmap word $words {regsub -all {\s+} $word " "}] \t]
    close $file
}

# Declares a vendor command. An option that ends in = takes a value. The body sees `option` and `operands`.
proc command {name options {body {}}} {
    proc $name args "record \[list $name {*}\$args\]; parse [list $name $options] \$args\n$body"
}

proc parse {name options words} {
    upvar option option operands operands
    set operands {}
    while {[llength $words] > 0} {
        set words [lassign $words word]
        if {"$word=" in $options} {
            set words [lassign $words option($word)]
        } elseif {$word in $options} {
            set option($word) 1
        } elseif {[string match -* $word]} {
            error "$name has no option $word"
        } else {
            lappend operands $word
        }
    }
}

proc run_script {path} {
    if {[fault hang]} {after 600000}
    if {[fault silent_exit]} {exit 0}
    uplevel #0 [list source $path]
}

if {$argv eq [expr {$program eq "vitis-run" ? "--version" : "-version"}]} {
    puts "$program v$release (64-bit)"
    exit
}
set parts {
    vivado {reports vivado block_design} vitis_hls hls vitis-run hls v++ {reports vivado link} platforminfo link
}
foreach name [dict get $parts $program] {
    source $standins/$name.tcl
}
if {[catch {main_$program {*}$argv} message]} {
    puts "ERROR: \[Standin 1-1\] $message"
    exit 1
}
