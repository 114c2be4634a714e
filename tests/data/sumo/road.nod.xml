<nodes>
    <node id="a" x="0" y="0"/>
    <node id="b" x="150" y="0"/>
    <node id="c" x="300" y="0"/>
    <node id="d" x="450" y="0"/>
    <node id="e" x="600" y="0"/>
</nodes>
